/* The QR factorisation of a device matrix, in the form that geqrf gives. */
#ifndef SHUNTBLAS_LAPACK_HOUSEHOLDER_QR_H
#define SHUNTBLAS_LAPACK_HOUSEHOLDER_QR_H

#include "lapack/job.h"
#include "lapack/reflectors.h"

/* Also prepares reflectors.h. */
bool qr_prepare(struct device *device, enum precision precision);

/* Factors the first `count` columns of `a`, and multiplies any others by Q'. The reflectors are
   views of `a` and of a new column. See tall.h for the scales at which this is accurate. */
struct reflectors qr_factor(struct job *job, struct device_matrix a, int64_t count);

#endif
