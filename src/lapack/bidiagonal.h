/* Reduces a tall device matrix to A = Q B P', where B is real and upper bidiagonal. */
#ifndef SHUNTBLAS_LAPACK_BIDIAGONAL_H
#define SHUNTBLAS_LAPACK_BIDIAGONAL_H

#include "lapack/job.h"

struct bidiagonal {
    struct device_matrix vectors; /* of the reflectors of Q and P, as gebrd leaves them */
    struct device_matrix tau;     /* a column for Q, and one for P */
    struct device_matrix band;    /* a real column: the diagonal and the superdiagonal in turn */
};

/* Also prepares reflectors.h. */
bool bidiagonal_prepare(struct device *device, enum precision precision);

/* `a` becomes the vectors. See tall.h for the scales at which this is accurate. */
struct bidiagonal bidiagonal_reduce(struct job *job, struct device_matrix a);

/* Returns a new real column of B's singular values, largest first, each to high relative accuracy.
   They are found on the side lane. */
struct device_matrix bidiagonal_values(struct job *job, const struct bidiagonal *form);

/* Multiplies c from the left: by Q if `side` is LEFT, and by P otherwise. */
void bidiagonal_apply(struct job *job, const struct bidiagonal *form, enum side side,
                      struct device_matrix c);

#endif
