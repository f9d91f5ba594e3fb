/* What factoring and solving cost. */
#ifndef SHUNTBLAS_LAPACK_SYSTEM_COST_H
#define SHUNTBLAS_LAPACK_SYSTEM_COST_H

#include "lapack/system.h"

/* The `describe` of a system. Returns false if a matrix is invalid or empty. */
bool system_describe(const struct system *system, bool has_b, struct lapack_work *work);

/* Adds work that both sides do as matrix products. */
void add_products(const struct lapack_call *call, double multiply_adds, struct lapack_work *work);

/* What the CPU library's gemm would do on all its threads while one thread does `flops`. */
double serial_flops(const struct lapack_call *call, double flops);

#endif
