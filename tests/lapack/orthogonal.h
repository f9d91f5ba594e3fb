/* Calls of QR, least squares and the SVD on generated matrices, and checks of their results. */
#ifndef TESTS_LAPACK_ORTHOGONAL_H
#define TESTS_LAPACK_ORTHOGONAL_H

#include "rig.h"

typedef enum {
    UNIFORM,
    SMALL_INTEGERS,
    CENTRED,  /* every column sums to zero, and one is all zeros */
    LOW_RANK, /* a fifth of the full rank */
    ALL_ONES, /* what is left after each reflector shrinks until it underflows */
    IDENTITY, /* nothing to remove */
    REPEATED, /* the singular values are 1, 2 and 0 */
    DECAYING, /* they fall evenly to far below a rounding error of the largest */
    ILL,      /* they fall evenly to the square root of one */
    GRADED,   /* so do the columns' scales */
    KIND_COUNT
} matrix_kind;

extern const char *const kind_names[KIND_COUNT];

test_matrix matrix_of_kind(char precision, int64_t rows, int64_t columns, matrix_kind kind);

typedef struct {
    /* "geqrf", which also calls orgqr and ormqr, "gels", "gelsd", "gesdd" or "gesvd" */
    const char *routine;
    const char *jobs; /* gels's trans, or the SVD's jobs */
    char precision;
    int m, n;
    matrix_kind kind;
} orthogonal_case;

/* The arrays of any of these calls. Those that a routine lacks stay as they were made. */
typedef struct {
    orthogonal_case test;
    test_matrix a, b, tau, s, u, vt, work;
    double rcond;
    int lwork; /* 0 asks for what a query gives */
    int rank, info;
} orthogonal_call;

/* The call has copies of `a` and `b`. */
orthogonal_call orthogonal_make(orthogonal_case test, const test_matrix *a, const test_matrix *b);
void orthogonal_run(orthogonal_call *call);
void orthogonal_free(orthogonal_call *call);

/* Makes the case's calls on fresh inputs, and checks the results. */
bool orthogonal_is_right(const orthogonal_case *test);

#endif
