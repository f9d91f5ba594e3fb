#include "counters.h"

#include "invoke.h"
#include "tap.h"

#include <inttypes.h>

uint64_t read_counter(shuntblas_counter counter)
{
    return ((uint64_t(*)(shuntblas_counter))find_function("shuntblas_read_counter"))(counter);
}

int set_mode(shuntblas_mode mode)
{
    return ((int (*)(shuntblas_mode))find_function("shuntblas_set_mode"))(mode);
}

call_counts count_calls(void)
{
    return (call_counts){.device = read_counter(SHUNTBLAS_DEVICE_CALLS),
                         .cpu = read_counter(SHUNTBLAS_CPU_CALLS),
                         .rescued = read_counter(SHUNTBLAS_RESCUED_CALLS)};
}

static call_counts rise_since(call_counts before)
{
    const call_counts now = count_calls();
    return (call_counts){now.device - before.device, now.cpu - before.cpu,
                         now.rescued - before.rescued};
}

static bool unexpected(call_counts rise)
{
    return complain("unexpected counts: %" PRIu64 " on the device, %" PRIu64 " forwarded, %" PRIu64
                    " rescued",
                    rise.device, rise.cpu, rise.rescued);
}

bool calls_since(call_counts before, call_counts expected)
{
    const call_counts rise = rise_since(before);
    return (rise.device == expected.device && rise.cpu == expected.cpu &&
            rise.rescued == expected.rescued) ||
           unexpected(rise);
}

bool device_ran_since(call_counts before)
{
    const call_counts rise = rise_since(before);
    return (rise.device > 0 && rise.rescued == 0) || unexpected(rise);
}
