/* Calls a library that has only CBLAS names, such as GSL's, in one precision. */

static void CALL_CBLAS(blas_function function, const struct arguments *x)
{
    const int layout = x->row_major ? CBLAS_ROW_MAJOR : CBLAS_COLUMN_MAJOR;
    const int side = cblas_flag(CBLAS_FIRST_SIDE, SIDE_LETTERS, x->side);
    const int uplo = cblas_flag(CBLAS_FIRST_UPLO, UPLO_LETTERS, x->uplo);
    const int trans_a = cblas_flag(CBLAS_FIRST_TRANS, TRANS_LETTERS, x->trans_a);
    const int trans_b = cblas_flag(CBLAS_FIRST_TRANS, TRANS_LETTERS, x->trans_b);
    const int diag = cblas_flag(CBLAS_FIRST_DIAG, DIAG_LETTERS, x->diag);
    switch (x->routine) {
    case GEMM:
        ((void (*)(CBLAS_GEMM(SCALAR)))function)(layout, trans_a, trans_b, x->m, x->n, x->k,
                                                 PASS(x->alpha), x->a, x->lda, x->b, x->ldb,
                                                 PASS(x->beta), x->c, x->ldc);
        break;
    case GEMMT:
        ((void (*)(CBLAS_GEMMT(SCALAR)))function)(layout, uplo, trans_a, trans_b, x->n, x->k,
                                                  PASS(x->alpha), x->a, x->lda, x->b, x->ldb,
                                                  PASS(x->beta), x->c, x->ldc);
        break;
    case SYMM:
    case HEMM:
        ((void (*)(CBLAS_SYMMETRIC(SCALAR)))function)(layout, side, uplo, x->m, x->n,
                                                      PASS(x->alpha), x->a, x->lda, x->b, x->ldb,
                                                      PASS(x->beta), x->c, x->ldc);
        break;
    case SYRK:
        ((void (*)(CBLAS_RANK_K(SCALAR)))function)(layout, uplo, trans_a, x->n, x->k,
                                                   PASS(x->alpha), x->a, x->lda, PASS(x->beta),
                                                   x->c, x->ldc);
        break;
    case HERK:
        ((void (*)(CBLAS_RANK_K(REAL)))function)(layout, uplo, trans_a, x->n, x->k,
                                                 *(const REAL *)x->alpha, x->a, x->lda,
                                                 *(const REAL *)x->beta, x->c, x->ldc);
        break;
    case SYR2K:
        ((void (*)(CBLAS_RANK_2K(SCALAR, SCALAR)))function)(layout, uplo, trans_a, x->n, x->k,
                                                            PASS(x->alpha), x->a, x->lda, x->b,
                                                            x->ldb, PASS(x->beta), x->c, x->ldc);
        break;
    case HER2K:
        ((void (*)(CBLAS_RANK_2K(SCALAR, REAL)))function)(
            layout, uplo, trans_a, x->n, x->k, PASS(x->alpha), x->a, x->lda, x->b, x->ldb,
            *(const REAL *)x->beta, x->c, x->ldc);
        break;
    default:
        ((void (*)(CBLAS_TRIANGULAR(SCALAR)))function)(layout, side, uplo, trans_a, diag, x->m,
                                                       x->n, PASS(x->alpha), x->a, x->lda, x->c,
                                                       x->ldc);
    }
}

#undef CALL_CBLAS
#undef REAL
#undef SCALAR
#undef PASS
