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

/* The same product as I - V T V', where T is upper triangular. */
struct block_reflector {
    struct device_matrix v;       /* in full, with zeros for a reflector whose tau is zero */
    struct device_matrix inverse; /* of T; what is below its diagonal may be anything */
};

enum reflector_product { APPLY_Q, APPLY_Q_ADJOINT };

/* Builds the kernels of this file and of device/blas.h. */
bool reflectors_prepare(struct device *device, enum precision precision);

/* Replaces c by Q c or Q' c on the LEFT, or by c Q or c Q' on the RIGHT. c is not transposed. */
void reflectors_apply(struct device *device, enum side side, enum reflector_product product,
                      struct reflectors q, struct device_matrix c);

/* The same for one block. `work` has a row for each vector and the columns of c on the LEFT, and
   the rows of c and a column for each vector on the RIGHT; it may be larger. */
void block_reflector_apply(struct device *device, enum side side, enum reflector_product product,
                           struct block_reflector block, struct device_matrix c,
                           struct device_matrix work);

/* Fills `to` with the first columns of Q. It must not overlap the vectors, and has at least as many
   columns as there are vectors. */
void reflectors_form(struct device *device, struct reflectors q, struct device_matrix to);

#endif
