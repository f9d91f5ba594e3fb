/* The numbers behind shuntblas_read_counter. */
#ifndef SHUNTBLAS_BASE_COUNTERS_H
#define SHUNTBLAS_BASE_COUNTERS_H

#include "shuntblas.h"

#include <stdatomic.h>

enum { COUNTER_COUNT = SHUNTBLAS_PINNED_MEMORY + 1 };

void counter_add(shuntblas_counter counter, int64_t change);

/* From now on the counter is read from `value`, which the server keeps. */
void counter_share(shuntblas_counter counter, const _Atomic int64_t *value);

uint64_t counter_read(shuntblas_counter counter);

#endif
