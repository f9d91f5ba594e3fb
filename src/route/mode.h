/* The mode in force, and the shortcut that it allows for small calls. */
#ifndef SHUNTBLAS_ROUTE_MODE_H
#define SHUNTBLAS_ROUTE_MODE_H

#include "matrix/call.h"
#include "shuntblas.h"

#include <stdatomic.h>

/* The real multiply-adds of a call, plus an allowance for moving its elements, which is where a
   thin one spends its time. Stops at UINT64_MAX. */
static inline uint64_t shape_weight(const struct shape *shape)
{
    enum { ALLOWANCE = 16 };
    const int products = term_count(shape->routine) * real_multiply_adds(shape->precision);
    uint64_t weight;
    return __builtin_mul_overflow((uint64_t)shape->m + ALLOWANCE, (uint64_t)shape->n + ALLOWANCE,
                                  &weight) ||
                   __builtin_mul_overflow(weight, (uint64_t)shape->k + ALLOWANCE, &weight) ||
                   __builtin_mul_overflow(weight, (uint64_t)products, &weight)
               ? UINT64_MAX
               : weight;
}

/* Calls of less weight may be forwarded without a look. It starts at 0, so that the first
   call has the settings read, and stays there while every call is to be counted. */
extern _Atomic uint64_t mode_shortcut_below __attribute__((visibility("hidden")));

shuntblas_mode mode_get(void);
void mode_set(shuntblas_mode mode);

/* Whether auto mode leaves a call on the CPU without asking the cost model. */
bool mode_finds_small(const struct shape *shape);

/* Closes the shortcut for good. */
void mode_count_every_call(void);

#endif
