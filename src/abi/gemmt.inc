/* The entry points of gemmt, or of gemmtr, which is Netlib's name for it. See routines.inc. */

EXPORT void CBLAS_NAME(CBLAS_GEMMT(SCALAR));
EXPORT fortran_gemmt FORTRAN_NAME;

void CBLAS_NAME(CBLAS_GEMMT(SCALAR))
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, (uint32_t)n, (uint32_t)n,
                            (uint32_t)k) &&
        entry_finishes_cblas(&entry, ROUTINE, PRECISION,
                             &(struct cblas_arguments){.layout = layout,
                                                       .uplo = uplo,
                                                       .trans_a = trans_a,
                                                       .trans_b = trans_b,
                                                       .n = n,
                                                       .k = k,
                                                       .alpha = ADDRESS_OF(alpha),
                                                       .a = a,
                                                       .lda = lda,
                                                       .b = b,
                                                       .ldb = ldb,
                                                       .beta = ADDRESS_OF(beta),
                                                       .c = c,
                                                       .ldc = ldc}))
        return;
    FORWARD(CBLAS_NAME, layout, uplo, trans_a, trans_b, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void FORTRAN_NAME(const char *uplo, const char *trans_a, const char *trans_b, const void *n,
                  const void *k, const void *alpha, const void *a, const void *lda, const void *b,
                  const void *ldb, const void *beta, void *c, const void *ldc, size_t length_1,
                  size_t length_2, size_t length_3)
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, low_half(n), low_half(n),
                            low_half(k)) &&
        entry_finishes_fortran(&entry, ROUTINE, PRECISION,
                               &(struct fortran_arguments){.uplo = uplo,
                                                           .trans_a = trans_a,
                                                           .trans_b = trans_b,
                                                           .n = n,
                                                           .k = k,
                                                           .alpha = alpha,
                                                           .a = a,
                                                           .lda = lda,
                                                           .b = b,
                                                           .ldb = ldb,
                                                           .beta = beta,
                                                           .c = c,
                                                           .ldc = ldc}))
        return;
    FORWARD(FORTRAN_NAME, uplo, trans_a, trans_b, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
            length_1, length_2, length_3);
}

#undef ROUTINE
#undef STEM
