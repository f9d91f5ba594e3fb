/* The forms of gemm that the system's OpenBLAS lacks, in plain loops, as MKL declares them. */
#ifndef TESTS_MOCK_EXTENSIONS_H
#define TESTS_MOCK_EXTENSIONS_H

#include <complex.h>

#define GROUPS(flag)                                                                               \
    const flag *trans_a, const flag *trans_b, const int *m, const int *n, const int *k,            \
        const void *alpha, void **a, const int *lda, void **b, const int *ldb, const void *beta,   \
        void **c, const int *ldc

typedef void cblas_batch(int layout, GROUPS(int), int groups, const int *sizes);
typedef void fortran_batch(GROUPS(char), const int *groups, const int *sizes);
typedef void cblas_strided(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                           void *a, int lda, int stride_a, void *b, int ldb, int stride_b,
                           double beta, void *c, int ldc, int stride_c, int count);
typedef void fortran_strided(const char *trans_a, const char *trans_b, const int *m, const int *n,
                             const int *k, const void *alpha, void *a, const int *lda,
                             const int *stride_a, void *b, const int *ldb, const int *stride_b,
                             const void *beta, void *c, const int *ldc, const int *stride_c,
                             const int *count);
typedef void cblas_gemmt(int layout, int uplo, int trans_a, int trans_b, int n, int k,
                         const void *alpha, void *a, int lda, void *b, int ldb, const void *beta,
                         void *c, int ldc);
typedef void fortran_gemmt(const char *uplo, const char *trans_a, const char *trans_b, const int *n,
                           const int *k, const void *alpha, void *a, const int *lda, void *b,
                           const int *ldb, const void *beta, void *c, const int *ldc);

cblas_batch cblas_dgemm_batch, cblas_zgemm_batch;
fortran_batch dgemm_batch_;
cblas_strided cblas_dgemm_batch_strided;
fortran_strided zgemm_batch_strided_;
cblas_gemmt cblas_zgemmt;
fortran_gemmt dgemmtr_;

#endif
