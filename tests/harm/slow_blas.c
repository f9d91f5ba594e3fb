/* OpenBLAS with a dgemm and a dgesv of half a GFLOP/s, so that any device is faster on any machine.
 */
#include <dlfcn.h>
#include <unistd.h>

typedef void cblas_gemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                        const double *a, int lda, const double *b, int ldb, double beta, double *c,
                        int ldc);
typedef void fortran_gemm(const char *trans_a, const char *trans_b, const int *m, const int *n,
                          const int *k, const double *alpha, const double *a, const int *lda,
                          const double *b, const int *ldb, const double *beta, double *c,
                          const int *ldc);
typedef void fortran_gesv(const int *n, const int *nrhs, double *a, const int *lda, int *pivots,
                          double *b, const int *ldb, int *info);

fortran_gesv dgesv_;
cblas_gemm cblas_dgemm;
fortran_gemm dgemm_;

static void *after_delay(const char *name, long m, long n, long k)
{
    enum { MULTIPLY_ADDS_PER_MICROSECOND = 250 };
    usleep((useconds_t)(m * n * k / MULTIPLY_ADDS_PER_MICROSECOND));
    return dlsym(dlopen("libopenblas.so.0", RTLD_NOW), name);
}

void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc)
{
    cblas_gemm *const fast = (cblas_gemm *)after_delay("cblas_dgemm", m, n, k);
    fast(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void dgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc)
{
    fortran_gemm *const fast = (fortran_gemm *)after_delay("dgemm_", *m, *n, *k);
    fast(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *pivots, double *b,
            const int *ldb, int *info)
{
    fortran_gesv *const fast = (fortran_gesv *)after_delay("dgesv_", *n, *n, *n / 3 + *nrhs);
    fast(n, nrhs, a, lda, pivots, b, ldb, info);
}
