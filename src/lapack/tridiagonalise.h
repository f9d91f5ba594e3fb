/* Reduces a symmetric or Hermitian matrix on a device to real tridiagonal form. */
#ifndef SHUNTBLAS_LAPACK_TRIDIAGONALISE_H
#define SHUNTBLAS_LAPACK_TRIDIAGONALISE_H

#include "lapack/job.h"
#include "lapack/reflectors.h"

/* `scale` A = Q T Q', where Q leaves the first row alone and is `q` in the others. */
struct tridiagonal_form {
    struct device_matrix diagonal, off_diagonal;
    struct reflectors q;
    double scale; /* a power of two */
};

/* Prepares the tridiagonal eigensolver and the kernels of device/blas.h too. */
bool tridiagonalise_prepare(struct device *device, enum precision precision);

/* A square matrix whose columns start where the reduction reads them the fastest. */
struct device_matrix tridiagonalise_allocate(struct device *device, enum precision precision,
                                             int64_t n);

/* The most elements that such a matrix and its reduction take, beyond n x n. */
int64_t tridiagonalise_workspace(const struct device *device, enum precision precision, int64_t n);

/* Replaces the lower triangle of `a` by reflectors. Waits for the device, and declines the job if
   an element is not finite or the scale is extreme. */
struct tridiagonal_form tridiagonalise(struct job *job, struct device_matrix a);

/* Replaces the diagonal by the eigenvalues of A in rising order, and fills the columns of
   `vectors`, if it has any, with the eigenvectors of A from number `first` on. Those need
   reflectors_prepare. */
void tridiagonal_form_solve(struct device *device, const struct tridiagonal_form *form,
                            int64_t first, struct device_matrix vectors);

#endif
