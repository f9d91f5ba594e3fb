/* The eigenproblem of a symmetric or Hermitian matrix on a device. */
#ifndef SHUNTBLAS_LAPACK_HERMITIAN_EIGEN_H
#define SHUNTBLAS_LAPACK_HERMITIAN_EIGEN_H

#include "device/matrix.h"

/* Also prepares the operations of device/blas.h. */
bool prepare_hermitian_eigen(struct device *device, enum precision precision);

/* Reads the lower triangle of `a` and destroys it. The real column `values` receives the
   eigenvalues in rising order. Waits for the device, and declines the job if an entry is not finite
   or the scale is extreme. A stride that is a multiple of 32 is the fastest. */
void hermitian_eigenvalues(struct device *device, struct device_matrix a,
                           struct device_matrix values);

/* Likewise, and `vectors` receives the eigenvectors of the values from number `first` on, as many
   as it has columns. Allocates and frees up to 2.5 real matrices with the order of `a`. */
void hermitian_eigenvectors(struct device *device, struct device_matrix a,
                            struct device_matrix values, int64_t first,
                            struct device_matrix vectors);

#endif
