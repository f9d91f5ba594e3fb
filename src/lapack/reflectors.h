/* Products of Householder reflectors on a device, in LAPACK's form.

   The product is Q = H(0) H(1) ..., where H(j) = I - tau(j) v v'. The vector v is zero above row j
   and one in row j, and the rest of it is stored below the diagonal in column j. */
#ifndef SHUNTBLAS_LAPACK_REFLECTORS_H
#define SHUNTBLAS_LAPACK_REFLECTORS_H

#include "device/matrix.h"

struct reflectors {
    /* Has no more columns than rows. The diagonal and what is above it may hold anything. */
    struct device_matrix vectors;
    struct device_matrix tau; /* a column, with an element for each vector */
};

enum reflector_product { APPLY_Q, APPLY_Q_ADJOINT };

/* Builds the kernels of this file, of householder_qr.h and of device/blas.h. */
bool reflectors_prepare(struct device *device, enum precision precision);

/* Replaces c by Q c or Q' c on the LEFT, or by c Q or c Q' on the RIGHT. c is not transposed. */
void reflectors_apply(struct device *device, enum side side, enum reflector_product product,
                      struct reflectors q, struct device_matrix c);

/* Fills `to` with the first columns of Q. It must not overlap the vectors, and has at least as many
   columns as there are vectors. */
void reflectors_form(struct device *device, struct reflectors q, struct device_matrix to);

#endif
