/* The singular value decomposition A = U S V' of a tall device matrix. */
#ifndef SHUNTBLAS_LAPACK_SVD_H
#define SHUNTBLAS_LAPACK_SVD_H

#include "lapack/bidiagonal.h"
#include "lapack/reflectors.h"

struct svd {
    struct reflectors qr;        /* empty unless A was so tall that R took its place */
    struct bidiagonal form;      /* of A or R */
    struct device_matrix values; /* a real column, largest first */
};

bool svd_prepare(struct device *device, enum precision precision);

/* Whether a matrix of this shape is first replaced by its R. */
static inline bool svd_begins_with_qr(int64_t rows, int64_t cols)
{
    return 2 * rows >= 3 * cols;
}

/* Finds the values, and leaves in `a` what svd_vectors needs. */
struct svd svd_values(struct job *job, struct device_matrix a);

/* Fills `u` with the first columns of U, at least one for each value, and `v` with V. Either may be
   empty. */
void svd_vectors(struct job *job, const struct svd *svd, struct device_matrix u,
                 struct device_matrix v);

/* The most elements that svd_vectors allocates for n values. No matrix has over 2 n^2 reals. */
int64_t svd_vectors_room(enum precision precision, int64_t n);

/* Divides each row of c by the value with its number. */
void svd_divide(struct job *job, const struct svd *svd, struct device_matrix c);

#endif
