/* Checks the arguments of a BLAS call and turns them into a call record. */
#ifndef SHUNTBLAS_MATRIX_ARGUMENTS_H
#define SHUNTBLAS_MATRIX_ARGUMENTS_H

#include "matrix/call.h"

/* Flags are the Fortran letters in upper case, or anything else if invalid. A routine ignores the
   members it does not have; the B of trmm and trsm is given as `c`. */
struct arguments {
    enum routine routine;
    enum precision precision;
    bool row_major;
    char side, uplo, trans_a, trans_b, diag;
    int64_t m, n, k, lda, ldb, ldc;
    const void *alpha, *beta, *a, *b;
    void *c;
    struct product_batch batch; /* its left factor is A */
};

/* Safe on invalid arguments, and free of floating-point arithmetic. */
struct shape arguments_shape(const struct arguments *arguments);

/* Returns false if the call is invalid or has nothing to multiply. */
bool arguments_to_call(const struct arguments *arguments, struct call *call);

/* The plainest call of a shape, on dense arrays: alpha is 1, beta is 0, nothing is transposed, and
   a triangle is the lower one, with a unit diagonal. Returns false if no call has that shape. */
bool call_of_shape(const struct shape *shape, const void *a, const void *b, void *c,
                   struct call *call);

/* The column-major arguments for a call record. `alpha` and `beta` receive its scalars. */
struct arguments arguments_of_call(const struct call *call, union element *alpha,
                                   union element *beta);

#endif
