/* One level-3 call in column-major terms, as every backend receives it. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

/* hemm, herk and her2k are the Hermitian members of SYMM, SYRK and SYR2K. */
typedef enum { GEMM, SYMM, SYRK, SYR2K, TRMM, TRSM } blas_family;

/* Columns are adjacent, so `rows` is also the leading dimension. */
typedef struct {
    void *data;
    int rows, columns; /* 0 if the routine has no such operand */
    char triangle;     /* 'U' or 'L' if only that half counts, else 0 */
} matrix;

typedef struct {
    char routine[8]; /* such as "dgemm" */
    blas_family family;
    bool is_double, is_complex, hermitian;
    bool row_major; /* CBLAS only: ask for the transposed problem, which has the same storage */
    char side, uplo, trans_a, trans_b;
    int m, n, k; /* the output is m x n, and each entry sums k products */
    double alpha, beta;
    matrix a, b, c; /* c is the output, also for trmm and trsm, whose manuals call it B */
} blas_call;

/* A scalar whose address serves real and complex routines alike. */
typedef union {
    float as_float[2];
    double as_double[2];
} scalar;

/* Derives the family, alpha and the operands' shapes from the routine, flags and sizes.
   Returns false if these make no call. */
bool call_complete(blas_call *call);

bool call_in_place(const blas_call *call);
bool call_reads_output(const blas_call *call);
scalar call_scalar(const blas_call *call, double value);

/* The diagonal of a triangular operand. It is large enough to make the matrix well conditioned,
   and alpha cancels it, so that calls in place can be repeated without overflow. */
double call_diagonal(const blas_call *call);

size_t element_size(const blas_call *call);
size_t matrix_bytes(const blas_call *call, const matrix *x);
double complex matrix_get(const blas_call *call, const matrix *x, int row, int column);
void matrix_set(const blas_call *call, const matrix *x, int row, int column, double value);

#endif
