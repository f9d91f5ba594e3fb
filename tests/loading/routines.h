/* The routines of blas.c. */
#ifndef TESTS_LOADING_ROUTINES_H
#define TESTS_LOADING_ROUTINES_H

#include <stddef.h>

#ifdef WIDE
typedef long integer;
#else
typedef int integer;
#endif

#define GEMM_PARAMETERS                                                                            \
    const char *trans_a, const char *trans_b, const integer *m, const integer *n,                  \
        const integer *k, const double *alpha, const double *a, const integer *lda,                \
        const double *b, const integer *ldb, const double *beta, double *c, const integer *ldc,    \
        size_t length_a, size_t length_b
#define GEMM_ARGUMENTS                                                                             \
    trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, length_a, length_b
#define TRTRI_PARAMETERS                                                                           \
    const char *uplo, const char *diag, const integer *n, double *a, const integer *lda,           \
        integer *info, size_t length_uplo, size_t length_diag

double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy);
double cblas_ddot(integer n, const double *x, integer incx, const double *y, integer incy);
void cblas_dscal(integer n, double alpha, double *x, integer incx);
void dgemm_(GEMM_PARAMETERS);
void dtrtri_(TRTRI_PARAMETERS);
void dgetri_(const integer *n, double *a, const integer *lda, const integer *pivots,
             const double *work, const integer *work_size, integer *info);
void dgetrf_(const integer *m, const integer *n, double *a, const integer *lda, integer *pivots,
             integer *info);
void xerbla_(const char *routine, const integer *value, size_t length);
void cblas_xerbla(const char *routine, int position, double detail);
void openblas_set_num_threads(int count);
double dgemm(int a, double b, int c, int d, int e, int f, int g, int h, float i);

/* Calls a function like dgemm_, and ends the process if its product is wrong. */
#define MULTIPLY(function)                                                                         \
    do {                                                                                           \
        const integer one[] = {1, -1};                                                             \
        const double a = 3;                                                                        \
        double c = 1;                                                                              \
        (function)("N", "N", one, one, one, &a, &a, one, &a, one, &a, &c, one, 1, 1);              \
        if (c != 30)                                                                               \
            abort();                                                                               \
    } while (0)

#endif
