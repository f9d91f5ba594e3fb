/* Which of a machine's devices a process takes. */
#include "device/selection.h"
#include "base/arithmetic.h"
#include "unit.h"

#include <stdio.h>

enum { CLOVER, ROCM, RUSTICL, INTEGRATED, EMULATOR, POCL };

static const struct local_rank alone = {0, 1, 0};

/* One AMD card under three drivers, and three lesser devices. `present` has a bit for each. */
static const struct inventory *machine(unsigned present)
{
    static const struct {
        const char *platform;
        int64_t clock_mhz;
        bool is_cpu, shares_memory;
    } all[] = {{"Clover", 2600, false, false},
               {"AMD Accelerated Parallel Processing", 2500, false, false},
               {"rusticl", 2400, false, false},
               {"Intel(R) OpenCL Graphics", 1000, false, true},
               {"Intel(R) FPGA Emulation Platform for OpenCL(TM)", 3000, true, true},
               {"Portable Computing Language", 3000, true, true}};
    static struct inventory inventory;
    inventory.device_count = 0;
    for (int i = 0; i < COUNT_OF(all); i++) {
        struct listed_device *const device = &inventory.devices[inventory.device_count];
        *device = (struct listed_device){.index = i,
                                         .traits = {.identity.compute_units = 8,
                                                    .clock_mhz = all[i].clock_mhz,
                                                    .is_cpu = all[i].is_cpu,
                                                    .shares_memory = all[i].shares_memory}};
        snprintf(device->traits.identity.platform, NAME_SIZE, "%s", all[i].platform);
        inventory.device_count += (int)(present >> i & 1);
    }
    return &inventory;
}

static int best_of(unsigned present)
{
    return select_devices(machine(present), NULL, alone).devices[0]->index;
}

UNIT_TEST(clover_and_emulators_are_last_resorts)
{
    assert_int_equal(best_of(~0U), ROCM);
    assert_int_equal(best_of(1 << CLOVER | 1 << POCL), CLOVER);
    assert_int_equal(best_of(1 << EMULATOR | 1 << POCL), POCL);
    assert_int_equal(select_devices(machine(~0U), "all", alone).count, 4);
    assert_int_equal(select_devices(machine(~0U), "0", alone).devices[0]->index, CLOVER);
}

UNIT_TEST(the_next_best_is_the_spare)
{
    assert_int_equal(select_devices(machine(~0U), NULL, alone).spare->index, RUSTICL);
    assert_null(select_devices(machine(1 << ROCM | 1 << POCL), NULL, alone).spare);
    assert_null(select_devices(machine(~0U), "1", alone).spare);
}

UNIT_TEST(ranks_do_not_count_one_card_twice)
{
    const struct selection second =
        select_devices(machine(~0U), NULL, (struct local_rank){1, 2, 0});
    assert_int_equal(second.devices[0]->index, ROCM);
    assert_int_equal(second.ranks_per_device, 2);
}

UNIT_TEST(ranks_with_a_gpu_each_share_no_memory)
{
    assert_int_equal(
        select_devices(machine(1 << ROCM), NULL, (struct local_rank){1, 4, 4}).ranks_per_device, 1);
    assert_int_equal(
        select_devices(machine(1 << ROCM), NULL, (struct local_rank){1, 4, 2}).ranks_per_device, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(clover_and_emulators_are_last_resorts),
                                       cmocka_unit_test(the_next_best_is_the_spare),
                                       cmocka_unit_test(ranks_do_not_count_one_card_twice),
                                       cmocka_unit_test(ranks_with_a_gpu_each_share_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
