/* A BLAS and LAPACK of 1 x 1 matrices, whose routines print the library's NAME.

   WIDE: its integers have 64 bits.   UNRELATED: its dgemm is some other function.
   BLASTRAMPOLINE: it passes for Julia's. */
#include "routines.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef NAME
#define NAME "blas"
#endif

/* It is strict, so that a probe must be a valid call. */
double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy)
{
    if (*n < 0 || *incx <= 0 || *incy <= 0)
        abort();
    double sum = 0;
    for (long i = 0; i < *n; i++)
        sum += x[i * *incx] * y[i * *incy];
    return sum;
}

double cblas_ddot(integer n, const double *x, integer incx, const double *y, integer incy)
{
    return ddot_(&n, x, &incx, y, &incy);
}

void dgemm_(GEMM_PARAMETERS)
{
    if (*m * *n * *k * *lda * *ldb * *ldc != 1 || *trans_a != *trans_b || length_a != length_b)
        abort();
    *c = *alpha * *a * *b + *beta * *c;
    printf("%s ", NAME);
}

void dtrtri_(TRTRI_PARAMETERS)
{
    *info = *n * *lda == 1 && *uplo == 'L' && *diag == 'N' && length_uplo == 7 && length_diag == 9
                ? 0
                : -1;
    *a = 1 / *a;
    printf("%s ", NAME);
}

/* Like Debian's dpotri, this ends in a jump to another routine that shuntblas exports. */
void dgetri_(const integer *n, double *a, const integer *lda, const integer *pivots,
             const double *work, const integer *work_size, integer *info)
{
    (void)pivots, (void)work, (void)work_size;
    dgetrf_(n, n, a, lda, info, info);
}

void dgetrf_(const integer *m, const integer *n, double *a, const integer *lda, integer *pivots,
             integer *info)
{
    *a *= (double)(*m * *n * *lda);
    *pivots = 1;
    *info = 0;
    printf("%s ", NAME);
}

void cblas_dscal(integer n, double alpha, double *x, integer incx)
{
    if (n < 0) {
        xerbla_("DSCAL", &n, 5);
        cblas_xerbla("cblas_dscal", 1, 2.5);
    }
    *x *= alpha * (double)incx;
    printf("%s ", NAME);
}

void xerbla_(const char *routine, const integer *value, size_t length)
{
    printf("%.*s:%d ", (int)length, routine, (int)*value);
}

/* As in MKL, there is no format. */
void cblas_xerbla(const char *routine, int position, double detail)
{
    printf("%s:%d:%g ", routine, position, detail);
}

void openblas_set_num_threads(int count)
{
    printf("%s:%d ", NAME, count);
}

/* The name by which Julia's libblastrampoline is known. */
#ifdef BLASTRAMPOLINE
void lbt_get_config(void)
{
}
#endif

#ifdef UNRELATED
double dgemm(int a, double b, int c, int d, int e, int f, int g, int h, float i)
{
    return a + b + c + d + e + f + g + h + i;
}
#endif
