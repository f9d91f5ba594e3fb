/* The entry points of trmm or trsm. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_TRIANGULAR(SCALAR));
EXPORT fortran_triangular FORTRAN_NAME;

void CBLAS_NAME(CBLAS_TRIANGULAR(SCALAR))
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, (uint32_t)m, (uint32_t)n,
                            longer((uint32_t)m, (uint32_t)n)) &&
        entry_finishes_cblas(&entry, ROUTINE, PRECISION,
                             &(struct cblas_arguments){.layout = layout,
                                                       .side = side,
                                                       .uplo = uplo,
                                                       .trans_a = trans,
                                                       .diag = diag,
                                                       .m = m,
                                                       .n = n,
                                                       .alpha = ADDRESS_OF(alpha),
                                                       .a = a,
                                                       .lda = lda,
                                                       .c = b,
                                                       .ldc = ldb}))
        return;
    FORWARD(CBLAS_NAME, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
}

void FORTRAN_NAME(const char *side, const char *uplo, const char *trans, const char *diag,
                  const void *m, const void *n, const void *alpha, const void *a, const void *lda,
                  void *b, const void *ldb, size_t length_1, size_t length_2, size_t length_3,
                  size_t length_4)
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, low_half(m), low_half(n),
                            longer(low_half(m), low_half(n))) &&
        entry_finishes_fortran(&entry, ROUTINE, PRECISION,
                               &(struct fortran_arguments){.side = side,
                                                           .uplo = uplo,
                                                           .trans_a = trans,
                                                           .diag = diag,
                                                           .m = m,
                                                           .n = n,
                                                           .alpha = alpha,
                                                           .a = a,
                                                           .lda = lda,
                                                           .c = b,
                                                           .ldc = ldb}))
        return;
    FORWARD(FORTRAN_NAME, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, length_1, length_2,
            length_3, length_4);
}

#undef ROUTINE
#undef STEM
