/* The functions of shuntblas.h. */
#include "abi/entry.h"
#include "base/counters.h"
#include "config.h"
#include "route/mode.h"

EXPORT const char *shuntblas_version(void)
{
    return PACKAGE_VERSION;
}

EXPORT shuntblas_mode shuntblas_get_mode(void)
{
    return mode_get();
}

EXPORT int shuntblas_set_mode(shuntblas_mode mode)
{
    if (mode != SHUNTBLAS_MODE_AUTO && mode != SHUNTBLAS_MODE_CPU && mode != SHUNTBLAS_MODE_GPU)
        return -1;
    mode_set(mode);
    return 0;
}

EXPORT uint64_t shuntblas_read_counter(shuntblas_counter counter)
{
    mode_count_every_call();
    return (unsigned)counter < COUNTER_COUNT ? counter_read(counter) : 0;
}
