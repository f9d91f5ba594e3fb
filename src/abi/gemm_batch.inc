/* The entry points of gemm_batch. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_GEMM_BATCH);
EXPORT void FORTRAN_NAME(FORTRAN_GEMM_BATCH);

void CBLAS_NAME(CBLAS_GEMM_BATCH)
{
    groups_enter(__func__, CALLER,
                 &(struct groups){PRECISION, true,  layout, trans_a, trans_b, m,   n,
                                  k,         alpha, a,      lda,     b,       ldb, beta,
                                  c,         ldc,   count,  NULL,    sizes,   0,   0});
}

void FORTRAN_NAME(FORTRAN_GEMM_BATCH)
{
    groups_enter(__func__, CALLER, &(struct groups){PRECISION, false,    CBLAS_COLUMN_MAJOR,
                                                    trans_a,   trans_b,  m,
                                                    n,         k,        alpha,
                                                    a,         lda,      b,
                                                    ldb,       beta,     c,
                                                    ldc,       0,        count,
                                                    sizes,     length_1, length_2});
}

#undef STEM
