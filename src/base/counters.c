#include "base/counters.h"

static _Atomic int64_t counters[COUNTER_COUNT];
static _Atomic(const _Atomic int64_t *) shared[COUNTER_COUNT];

void counter_add(shuntblas_counter counter, int64_t change)
{
    atomic_fetch_add(&counters[counter], change);
}

void counter_share(shuntblas_counter counter, const _Atomic int64_t *value)
{
    shared[counter] = value;
}

uint64_t counter_read(shuntblas_counter counter)
{
    const _Atomic int64_t *const value = shared[counter];
    return (uint64_t)atomic_load(value ? value : &counters[counter]);
}
