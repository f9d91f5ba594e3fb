/* The entry points of gemm_batch_strided. See routines.inc for the macros. */

EXPORT void CBLAS_NAME(CBLAS_GEMM_STRIDED(SCALAR));
EXPORT void FORTRAN_NAME(FORTRAN_GEMM_STRIDED);

void CBLAS_NAME(CBLAS_GEMM_STRIDED(SCALAR))
{
    struct entry entry;
    entry_begin(&entry, __func__, CALLER, false);
    const bool is_row_major = layout == CBLAS_ROW_MAJOR;
    if (!route_skips_blas(GEMM, PRECISION, (uint32_t)(is_row_major ? n : m),
                          side_by_side((uint32_t)(is_row_major ? m : n), (uint32_t)count),
                          (uint32_t)k) &&
        cblas_integer(entry.binding, count) > 0 &&
        entry_finishes_cblas(&entry, GEMM, PRECISION,
                             &(struct cblas_arguments){.layout = layout,
                                                       .trans_a = trans_a,
                                                       .trans_b = trans_b,
                                                       .m = m,
                                                       .n = n,
                                                       .k = k,
                                                       .alpha = ADDRESS_OF(alpha),
                                                       .a = a,
                                                       .lda = lda,
                                                       .stride_a = stride_a,
                                                       .b = b,
                                                       .ldb = ldb,
                                                       .stride_b = stride_b,
                                                       .beta = ADDRESS_OF(beta),
                                                       .c = c,
                                                       .ldc = ldc,
                                                       .stride_c = stride_c,
                                                       .count = count}))
        return;
    FORWARD(CBLAS_NAME, layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb,
            stride_b, beta, c, ldc, stride_c, count);
}

void FORTRAN_NAME(FORTRAN_GEMM_STRIDED)
{
    struct entry entry;
    entry_begin(&entry, __func__, CALLER, false);
    if (!route_skips_blas(GEMM, PRECISION, low_half(m), side_by_side(low_half(n), low_half(count)),
                          low_half(k)) &&
        fortran_integer(entry.binding, count) > 0 &&
        entry_finishes_fortran(&entry, GEMM, PRECISION,
                               &(struct fortran_arguments){.trans_a = trans_a,
                                                           .trans_b = trans_b,
                                                           .m = m,
                                                           .n = n,
                                                           .k = k,
                                                           .alpha = alpha,
                                                           .a = a,
                                                           .lda = lda,
                                                           .stride_a = stride_a,
                                                           .b = b,
                                                           .ldb = ldb,
                                                           .stride_b = stride_b,
                                                           .beta = beta,
                                                           .c = c,
                                                           .ldc = ldc,
                                                           .stride_c = stride_c,
                                                           .count = count}))
        return;
    FORWARD(FORTRAN_NAME, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b,
            beta, c, ldc, stride_c, count, length_1, length_2);
}

#undef STEM
