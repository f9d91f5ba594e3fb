/* Calls through the system's cblas.h, in either layout. */
#include "backend.h"

#include <cblas.h>

typedef struct {
    enum CBLAS_ORDER order;
    enum CBLAS_SIDE side;
    enum CBLAS_UPLO uplo;
    enum CBLAS_TRANSPOSE trans_a, trans_b;
    int m, n, k, lda, ldb, ldc;
    const void *a, *b;
    void *c;
    scalar alpha, beta;
} arguments;

static enum CBLAS_TRANSPOSE transpose(char flag)
{
    return flag == 'N' ? CblasNoTrans : flag == 'T' ? CblasTrans : CblasConjTrans;
}

/* A column-major matrix read row by row is its transpose, so a row-major call for the transposed
   problem does the same work on the same memory. */
static arguments arrange(const blas_call *call)
{
    const bool flip = call->row_major, swap = flip && call->family == GEMM;
    const matrix a = swap ? call->b : call->a, b = swap ? call->a : call->b;
    arguments x = {.order = flip ? CblasRowMajor : CblasColMajor,
                   .side = (call->side == 'L') != flip ? CblasLeft : CblasRight,
                   .uplo = (call->uplo == 'U') != flip ? CblasUpper : CblasLower,
                   .trans_a = transpose((char)(swap ? call->trans_b : call->trans_a)),
                   .trans_b = transpose((char)(swap ? call->trans_a : call->trans_b)),
                   .m = flip ? call->n : call->m,
                   .n = flip ? call->m : call->n,
                   .k = call->k,
                   .a = a.data,
                   .lda = a.rows,
                   .b = b.data,
                   .ldb = b.rows,
                   .c = call->c.data,
                   .ldc = call->c.rows,
                   .alpha = call_scalar(call, call->alpha),
                   .beta = call_scalar(call, call->beta)};
    if (flip && call->c.triangle) {
        const enum CBLAS_TRANSPOSE adjoint = call->hermitian ? CblasConjTrans : CblasTrans;
        x.trans_a = call->trans_a == 'N' ? adjoint : CblasNoTrans;
    }
    return x;
}

static void gemm(const blas_call *call, arguments x)
{
    if (call->is_complex)
        (call->is_double ? cblas_zgemm : cblas_cgemm)(x.order, x.trans_a, x.trans_b, x.m, x.n, x.k,
                                                      &x.alpha, x.a, x.lda, x.b, x.ldb, &x.beta,
                                                      x.c, x.ldc);
    else if (call->is_double)
        cblas_dgemm(x.order, x.trans_a, x.trans_b, x.m, x.n, x.k, call->alpha, x.a, x.lda, x.b,
                    x.ldb, call->beta, x.c, x.ldc);
    else
        cblas_sgemm(x.order, x.trans_a, x.trans_b, x.m, x.n, x.k, (float)call->alpha, x.a, x.lda,
                    x.b, x.ldb, (float)call->beta, x.c, x.ldc);
}

static void symm(const blas_call *call, arguments x)
{
    if (call->hermitian)
        (call->is_double ? cblas_zhemm : cblas_chemm)(x.order, x.side, x.uplo, x.m, x.n, &x.alpha,
                                                      x.a, x.lda, x.b, x.ldb, &x.beta, x.c, x.ldc);
    else if (call->is_complex)
        (call->is_double ? cblas_zsymm : cblas_csymm)(x.order, x.side, x.uplo, x.m, x.n, &x.alpha,
                                                      x.a, x.lda, x.b, x.ldb, &x.beta, x.c, x.ldc);
    else if (call->is_double)
        cblas_dsymm(x.order, x.side, x.uplo, x.m, x.n, call->alpha, x.a, x.lda, x.b, x.ldb,
                    call->beta, x.c, x.ldc);
    else
        cblas_ssymm(x.order, x.side, x.uplo, x.m, x.n, (float)call->alpha, x.a, x.lda, x.b, x.ldb,
                    (float)call->beta, x.c, x.ldc);
}

static void syrk(const blas_call *call, arguments x)
{
    if (call->hermitian && call->is_double)
        cblas_zherk(x.order, x.uplo, x.trans_a, x.n, x.k, call->alpha, x.a, x.lda, call->beta, x.c,
                    x.ldc);
    else if (call->hermitian)
        cblas_cherk(x.order, x.uplo, x.trans_a, x.n, x.k, (float)call->alpha, x.a, x.lda,
                    (float)call->beta, x.c, x.ldc);
    else if (call->is_complex)
        (call->is_double ? cblas_zsyrk : cblas_csyrk)(x.order, x.uplo, x.trans_a, x.n, x.k,
                                                      &x.alpha, x.a, x.lda, &x.beta, x.c, x.ldc);
    else if (call->is_double)
        cblas_dsyrk(x.order, x.uplo, x.trans_a, x.n, x.k, call->alpha, x.a, x.lda, call->beta, x.c,
                    x.ldc);
    else
        cblas_ssyrk(x.order, x.uplo, x.trans_a, x.n, x.k, (float)call->alpha, x.a, x.lda,
                    (float)call->beta, x.c, x.ldc);
}

static void syr2k(const blas_call *call, arguments x)
{
    if (call->hermitian && call->is_double)
        cblas_zher2k(x.order, x.uplo, x.trans_a, x.n, x.k, &x.alpha, x.a, x.lda, x.b, x.ldb,
                     call->beta, x.c, x.ldc);
    else if (call->hermitian)
        cblas_cher2k(x.order, x.uplo, x.trans_a, x.n, x.k, &x.alpha, x.a, x.lda, x.b, x.ldb,
                     (float)call->beta, x.c, x.ldc);
    else if (call->is_complex)
        (call->is_double ? cblas_zsyr2k : cblas_csyr2k)(x.order, x.uplo, x.trans_a, x.n, x.k,
                                                        &x.alpha, x.a, x.lda, x.b, x.ldb, &x.beta,
                                                        x.c, x.ldc);
    else if (call->is_double)
        cblas_dsyr2k(x.order, x.uplo, x.trans_a, x.n, x.k, call->alpha, x.a, x.lda, x.b, x.ldb,
                     call->beta, x.c, x.ldc);
    else
        cblas_ssyr2k(x.order, x.uplo, x.trans_a, x.n, x.k, (float)call->alpha, x.a, x.lda, x.b,
                     x.ldb, (float)call->beta, x.c, x.ldc);
}

static void triangular(const blas_call *call, arguments x)
{
    const bool solve = call->family == TRSM;
    if (call->is_complex && call->is_double)
        (solve ? cblas_ztrsm : cblas_ztrmm)(x.order, x.side, x.uplo, x.trans_a, CblasNonUnit, x.m,
                                            x.n, &x.alpha, x.a, x.lda, x.c, x.ldc);
    else if (call->is_complex)
        (solve ? cblas_ctrsm : cblas_ctrmm)(x.order, x.side, x.uplo, x.trans_a, CblasNonUnit, x.m,
                                            x.n, &x.alpha, x.a, x.lda, x.c, x.ldc);
    else if (call->is_double)
        (solve ? cblas_dtrsm : cblas_dtrmm)(x.order, x.side, x.uplo, x.trans_a, CblasNonUnit, x.m,
                                            x.n, call->alpha, x.a, x.lda, x.c, x.ldc);
    else
        (solve ? cblas_strsm : cblas_strmm)(x.order, x.side, x.uplo, x.trans_a, CblasNonUnit, x.m,
                                            x.n, (float)call->alpha, x.a, x.lda, x.c, x.ldc);
}

static double run(const blas_call *call)
{
    static void (*const families[])(const blas_call *, arguments) = {
        [GEMM] = gemm,   [SYMM] = symm,       [SYRK] = syrk,
        [SYR2K] = syr2k, [TRMM] = triangular, [TRSM] = triangular};
    families[call->family](call, arrange(call));
    return 0;
}

const backend cblas_backend = {"cblas", NULL, run};
