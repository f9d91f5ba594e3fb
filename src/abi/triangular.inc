/* The entry points of trmm or trsm. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_TRIANGULAR(SCALAR));
EXPORT fortran_triangular FORTRAN_NAME;

void CBLAS_NAME(CBLAS_TRIANGULAR(SCALAR))
{
    static struct symbol symbol = {.name = __func__, .spelling = {SPELLING}};
    struct visit visit;
    if (visit_begin(&visit, &symbol, CALLER, ROUTINE, PRECISION, (uint32_t)m, (uint32_t)n,
                    longer((uint32_t)m, (uint32_t)n)) &&
        visit_cblas(&visit, ROUTINE, PRECISION,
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
    visit_end(&visit);
}

void FORTRAN_NAME(const char *side, const char *uplo, const char *trans, const char *diag,
                  const void *m, const void *n, const void *alpha, const void *a, const void *lda,
                  void *b, const void *ldb, size_t length_1, size_t length_2, size_t length_3,
                  size_t length_4)
{
    static struct symbol symbol = {.name = __func__, .spelling = {SPELLING}};
    struct visit visit;
    if (visit_begin(&visit, &symbol, CALLER, ROUTINE, PRECISION, low_half(m), low_half(n),
                    longer(low_half(m), low_half(n))) &&
        visit_fortran(&visit, ROUTINE, PRECISION,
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
    visit_end(&visit);
}

#undef ROUTINE
#undef STEM
