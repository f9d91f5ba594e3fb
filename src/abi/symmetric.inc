/* The entry points of symm or hemm. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_SYMMETRIC(SCALAR));
EXPORT fortran_two_operands FORTRAN_NAME;

void CBLAS_NAME(CBLAS_SYMMETRIC(SCALAR))
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, (uint32_t)m, (uint32_t)n,
                            longer((uint32_t)m, (uint32_t)n)) &&
        entry_finishes_cblas(&entry, ROUTINE, PRECISION,
                             &(struct cblas_arguments){.layout = layout,
                                                       .side = side,
                                                       .uplo = uplo,
                                                       .m = m,
                                                       .n = n,
                                                       .alpha = ADDRESS_OF(alpha),
                                                       .a = a,
                                                       .lda = lda,
                                                       .b = b,
                                                       .ldb = ldb,
                                                       .beta = ADDRESS_OF(beta),
                                                       .c = c,
                                                       .ldc = ldc}))
        return;
    FORWARD(CBLAS_NAME, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
}

void FORTRAN_NAME(const char *side, const char *uplo, const void *m, const void *n,
                  const void *alpha, const void *a, const void *lda, const void *b, const void *ldb,
                  const void *beta, void *c, const void *ldc, size_t length_1, size_t length_2)
{
    struct entry entry;
    if (entry_needs_routing(&entry, __func__, CALLER, ROUTINE, PRECISION, low_half(m), low_half(n),
                            longer(low_half(m), low_half(n))) &&
        entry_finishes_fortran(&entry, ROUTINE, PRECISION,
                               &(struct fortran_arguments){.side = side,
                                                           .uplo = uplo,
                                                           .m = m,
                                                           .n = n,
                                                           .alpha = alpha,
                                                           .a = a,
                                                           .lda = lda,
                                                           .b = b,
                                                           .ldb = ldb,
                                                           .beta = beta,
                                                           .c = c,
                                                           .ldc = ldc}))
        return;
    FORWARD(FORTRAN_NAME, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, length_1,
            length_2);
}

#undef ROUTINE
#undef STEM
