/* A profile is refused with a cause on one line, or else is safe to check against a device and
   reads the same after being written. */
#include "fuzz.h"

#include "profile/profile.h"

static const struct traits small_device = {.arithmetic = {{true, true}, {true, true}},
                                           .local_memory_bytes = 32768,
                                           .largest_group = 256,
                                           .image_width = 4096,
                                           .image_height = 4096};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct profile profile, again;
    struct profile_error error;
    if (!profile_parse((const char *)data, size, NULL, &profile, &error)) {
        assert(error.line > 0 && error.cause[0] && !strpbrk(error.cause, "\n\r\033"));
        return 0;
    }
    profile_parse((const char *)data, size, &small_device, &again, &error);

    char *text = profile_format(&profile);
    assert(profile_parse(text, strlen(text), NULL, &again, &error));
    assert(memcmp(profile.kernels, again.kernels, sizeof profile.kernels) == 0);
    assert(memcmp(&profile.transfer, &again.transfer, sizeof profile.transfer) == 0);
    assert(memcmp(&profile.rates, &again.rates, sizeof profile.rates) == 0);
    free(text);
    return 0;
}
