/* Which built-in profile a device gets. */
#include "base/arithmetic.h"
#include "profile/choose.h"
#include "unit.h"

#include <stdlib.h>

UNIT_TEST(only_cards_with_fast_fp64_get_tensor_kernels)
{
    static const struct {
        struct identity identity;
        const char *file;
    } cards[] = {{{"", "NVIDIA", "NVIDIA H100 PCIe", 114, 90}, "nvidia-hopper.ini"},
                 {{"", "NVIDIA", "NVIDIA H800", 132, 90}, "nvidia.ini"},
                 {{"", "NVIDIA", "NVIDIA H20", 78, 90}, "nvidia.ini"},
                 {{"", "NVIDIA", "NVIDIA A100-SXM4-40GB", 108, 80}, "nvidia-ampere.ini"},
                 {{"", "NVIDIA", "NVIDIA RTX A1000", 18, 86}, "nvidia.ini"},
                 {{"", "NVIDIA", "NVIDIA B200", 148, 100}, "nvidia-blackwell.ini"},
                 {{"", "NVIDIA", "NVIDIA GeForce RTX 5080", 84, 120}, "nvidia.ini"}};
    clear_environment();
    for (int i = 0; i < COUNT_OF(cards); i++) {
        const struct traits traits = {.identity = cards[i].identity,
                                      .arithmetic = {{true, true}, {true, true}},
                                      .local_memory_bytes = 48 * KIB,
                                      .largest_group = 1024};
        struct profile profile;
        struct profile_origin origin;
        profile_choose(&traits, &profile, &origin);
        assert_string_equal(origin.file, cards[i].file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_cards_with_fast_fp64_get_tensor_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
