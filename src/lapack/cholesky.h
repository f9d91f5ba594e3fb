/* Cholesky factorisation on a device. */
#ifndef SHUNTBLAS_LAPACK_CHOLESKY_H
#define SHUNTBLAS_LAPACK_CHOLESKY_H

#include "lapack/job.h"

/* Prepares the kernels of device/blas.h too. */
bool cholesky_prepare(struct device *device, enum precision precision);

/* Replaces one triangle of `a` by its factor, as potrf does, and does not touch the other. A matrix
   that is not positive definite declines the job. */
void cholesky_factor(struct job *job, enum triangle triangle, struct device_matrix a);

#endif
