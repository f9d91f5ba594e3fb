/* The eigenproblem of a real symmetric tridiagonal matrix on a device, by divide and conquer. */
#ifndef SHUNTBLAS_LAPACK_TRIDIAGONAL_EIGEN_H
#define SHUNTBLAS_LAPACK_TRIDIAGONAL_EIGEN_H

#include "device/matrix.h"

/* `precision` is a real one, as is that of every matrix here. */
bool prepare_tridiagonal_eigen(struct device *device, enum precision precision);

/* Replaces the column `diagonal` by the eigenvalues in rising order, each with an error of a few
   roundings of the largest. `off_diagonal` is one row shorter. All entries must be finite, and at
   least eight times smaller than the largest number. Does not wait for the device. */
void tridiagonal_eigenvalues(struct device *device, struct device_matrix diagonal,
                             struct device_matrix off_diagonal);

/* Gives the same eigenvalues, and their vectors in the columns of the square matrix `vectors`.
   Allocates and frees 1.5 times the size of that matrix. */
void tridiagonal_eigenvectors(struct device *device, struct device_matrix diagonal,
                              struct device_matrix off_diagonal, struct device_matrix vectors);

#endif
