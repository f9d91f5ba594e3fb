/* Inverses of triangles on a device. They need the kernels of device/blas.h alone. */
#ifndef SHUNTBLAS_LAPACK_INVERSE_H
#define SHUNTBLAS_LAPACK_INVERSE_H

#include "lapack/job.h"

/* Fills `inverse` with the inverse of one triangle of `t`, and zeros. `structure` is TRIANGULAR or
   UNIT_TRIANGULAR. */
void triangle_invert(struct job *job, enum triangle triangle, enum structure structure,
                     struct device_matrix t, struct device_matrix inverse);

/* Replaces a Cholesky factor by the same triangle of its matrix's inverse. Overwrites the other
   triangle, and `work`, which has the size of `a`. */
void cholesky_invert(struct job *job, enum triangle triangle, struct device_matrix a,
                     struct device_matrix work);

#endif
