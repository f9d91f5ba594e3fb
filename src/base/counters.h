/* The numbers behind shuntblas_read_counter. */
#ifndef SHUNTBLAS_BASE_COUNTERS_H
#define SHUNTBLAS_BASE_COUNTERS_H

#include "shuntblas.h"

enum { COUNTER_COUNT = SHUNTBLAS_PINNED_MEMORY + 1 };

void counter_add(shuntblas_counter counter, int64_t change);

uint64_t counter_read(shuntblas_counter counter);

#endif
