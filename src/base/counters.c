#include "base/counters.h"

#include <stdatomic.h>

static _Atomic int64_t counters[COUNTER_COUNT];

void counter_add(shuntblas_counter counter, int64_t change)
{
    const int64_t value = atomic_fetch_add(&counters[counter], change) + change;
    if (counter != SHUNTBLAS_DEVICE_MEMORY)
        return;
    _Atomic int64_t *const peak = &counters[SHUNTBLAS_DEVICE_MEMORY_PEAK];
    int64_t known = atomic_load(peak);
    while (known < value && !atomic_compare_exchange_weak(peak, &known, value))
        continue;
}

uint64_t counter_read(shuntblas_counter counter)
{
    return (uint64_t)atomic_load(&counters[counter]);
}
