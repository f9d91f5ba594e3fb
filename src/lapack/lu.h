/* LU factorisation with partial pivoting, on a device. */
#ifndef SHUNTBLAS_LAPACK_LU_H
#define SHUNTBLAS_LAPACK_LU_H

#include "lapack/job.h"

/* Prepares the kernels of device/blas.h too. */
bool lu_prepare(struct device *device, enum precision precision);

/* Replaces `a` by L and U as getrf does, but counts `pivots` from 0. A pivot that is zero, tiny or
   not finite declines the job. */
void lu_factor(struct job *job, struct device_matrix a, struct device_matrix pivots);

/* Exchanges row top + i of `a` with row pivots[i], for each i in order or `backward`. `a` may be a
   transposed view. */
void lu_interchange(struct job *job, struct device_matrix a, struct device_matrix pivots,
                    int64_t top, bool backward);

#endif
