/* The entry points of gemm. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_GEMM(SCALAR));
EXPORT fortran_gemm FORTRAN_NAME;

void CBLAS_NAME(CBLAS_GEMM(SCALAR))
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, (uint32_t)m, (uint32_t)n,
                            (uint32_t)k) &&
        entry_finishes_cblas(&entry, ROUTINE, PRECISION,
                             &(struct cblas_arguments){.layout = layout,
                                                       .trans_a = trans_a,
                                                       .trans_b = trans_b,
                                                       .m = m,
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
    FORWARD(CBLAS_NAME, layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void FORTRAN_NAME(const char *trans_a, const char *trans_b, const void *m, const void *n,
                  const void *k, const void *alpha, const void *a, const void *lda, const void *b,
                  const void *ldb, const void *beta, void *c, const void *ldc, size_t length_1,
                  size_t length_2)
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, low_half(m), low_half(n),
                            low_half(k)) &&
        entry_finishes_fortran(&entry, ROUTINE, PRECISION,
                               &(struct fortran_arguments){.trans_a = trans_a,
                                                           .trans_b = trans_b,
                                                           .m = m,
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
    FORWARD(FORTRAN_NAME, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, length_1,
            length_2);
}

#undef ROUTINE
#undef STEM
