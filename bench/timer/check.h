/* Checks sampled entries of a result against sums in extended precision. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "call.h"

enum { CHECK_SAMPLES = 32 };

typedef struct {
    long double complex value;
    double magnitude; /* the sum of the terms' absolute values, which scales the rounding error */
} exact_sum;

typedef struct {
    int row, column;
    exact_sum expected;
    double error;
} sample;

typedef struct {
    const blas_call *call;
    sample samples[CHECK_SAMPLES];
} result_check;

/* Call before the routine, which overwrites some of its inputs. Each use picks new entries. */
result_check check_prepare(const blas_call *call);

/* Puts NaN in the sampled entries, so that an earlier call's result cannot pass. */
void check_spoil_output(const result_check *check);

/* The largest error as a fraction of its bound: above 1 is wrong, and a NaN gives infinity. */
double check_error(result_check *check);

#endif
