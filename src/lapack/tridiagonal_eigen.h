/* The eigenproblem of a real symmetric tridiagonal matrix on a device, by divide and conquer. */
#ifndef SHUNTBLAS_LAPACK_TRIDIAGONAL_EIGEN_H
#define SHUNTBLAS_LAPACK_TRIDIAGONAL_EIGEN_H

#include "device/matrix.h"

/* `precision` is a real one, as is that of every matrix here. */
bool prepare_tridiagonal_eigen(struct device *device, enum precision precision);

/* Replaces the column `diagonal` by the eigenvalues in rising order, each with an error of a few
   roundings of the largest. `off_diagonal` is one row shorter. All entries must be finite, and at
   least eight times smaller than the largest number. Does not wait for the device.

   `vectors` receives the eigenvectors from number `first` on, as many as it has columns. It may
   have none, and the values do not depend on that. */
void tridiagonal_eigenvectors(struct device *device, struct device_matrix diagonal,
                              struct device_matrix off_diagonal, int64_t first,
                              struct device_matrix vectors);

/* How many reals that allocates and frees, for `count` vectors of order `n`. */
int64_t tridiagonal_eigen_workspace(int64_t n, int64_t count);

#endif
