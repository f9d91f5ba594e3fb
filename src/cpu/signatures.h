/* The types of the level-3 functions. Integers travel at 64 bits, which also serves libraries with
   32-bit ones: on our little-endian targets each fills a whole register or stack slot, and a
   pointer to it is a pointer to its low half. */
#ifndef SHUNTBLAS_CPU_SIGNATURES_H
#define SHUNTBLAS_CPU_SIGNATURES_H

#include <stddef.h>
#include <stdint.h>

typedef int64_t blas_integer;

/* The values of cblas.h's enumerations. Each list of letters is in their order. */
enum {
    CBLAS_ROW_MAJOR = 101,
    CBLAS_COLUMN_MAJOR = 102,
    CBLAS_FIRST_TRANS = 111,
    CBLAS_FIRST_UPLO = 121,
    CBLAS_FIRST_DIAG = 131,
    CBLAS_FIRST_SIDE = 141
};
#define TRANS_LETTERS "NTC"
#define UPLO_LETTERS "UL"
#define DIAG_LETTERS "NU"
#define SIDE_LETTERS "LR"

/* Fortran passes everything by address, and then the length of each flag. */
typedef void fortran_gemm(const char *trans_a, const char *trans_b, const void *m, const void *n,
                          const void *k, const void *alpha, const void *a, const void *lda,
                          const void *b, const void *ldb, const void *beta, void *c,
                          const void *ldc, size_t length_1, size_t length_2);
typedef void fortran_gemmt(const char *uplo, const char *trans_a, const char *trans_b,
                           const void *n, const void *k, const void *alpha, const void *a,
                           const void *lda, const void *b, const void *ldb, const void *beta,
                           void *c, const void *ldc, size_t length_1, size_t length_2,
                           size_t length_3);
/* symm and hemm (side, uplo, m, n), and syr2k and her2k (uplo, trans, n, k). */
typedef void fortran_two_operands(const char *flag_1, const char *flag_2, const void *size_1,
                                  const void *size_2, const void *alpha, const void *a,
                                  const void *lda, const void *b, const void *ldb, const void *beta,
                                  void *c, const void *ldc, size_t length_1, size_t length_2);
typedef void fortran_rank_k(const char *uplo, const char *trans, const void *n, const void *k,
                            const void *alpha, const void *a, const void *lda, const void *beta,
                            void *c, const void *ldc, size_t length_1, size_t length_2);
typedef void fortran_triangular(const char *side, const char *uplo, const char *trans,
                                const char *diag, const void *m, const void *n, const void *alpha,
                                const void *a, const void *lda, void *b, const void *ldb,
                                size_t length_1, size_t length_2, size_t length_3, size_t length_4);

/* CBLAS passes real scalars by value and complex ones by address, so its types are lists of
   parameters, to be completed with the types of alpha and beta. */
#define CBLAS_GEMM(scalar)                                                                         \
    int layout, int trans_a, int trans_b, blas_integer m, blas_integer n, blas_integer k,          \
        scalar alpha, const void *a, blas_integer lda, const void *b, blas_integer ldb,            \
        scalar beta, void *c, blas_integer ldc
#define CBLAS_GEMMT(scalar)                                                                        \
    int layout, int uplo, int trans_a, int trans_b, blas_integer n, blas_integer k, scalar alpha,  \
        const void *a, blas_integer lda, const void *b, blas_integer ldb, scalar beta, void *c,    \
        blas_integer ldc
#define CBLAS_SYMMETRIC(scalar)                                                                    \
    int layout, int side, int uplo, blas_integer m, blas_integer n, scalar alpha, const void *a,   \
        blas_integer lda, const void *b, blas_integer ldb, scalar beta, void *c, blas_integer ldc
#define CBLAS_RANK_K(scalar)                                                                       \
    int layout, int uplo, int trans, blas_integer n, blas_integer k, scalar alpha, const void *a,  \
        blas_integer lda, scalar beta, void *c, blas_integer ldc
#define CBLAS_RANK_2K(alpha_type, beta_type)                                                       \
    int layout, int uplo, int trans, blas_integer n, blas_integer k, alpha_type alpha,             \
        const void *a, blas_integer lda, const void *b, blas_integer ldb, beta_type beta, void *c, \
        blas_integer ldc
#define CBLAS_TRIANGULAR(scalar)                                                                   \
    int layout, int side, int uplo, int trans, int diag, blas_integer m, blas_integer n,           \
        scalar alpha, const void *a, blas_integer lda, void *b, blas_integer ldb

/* The batched forms of gemm, as MKL and OpenBLAS have them. */
#define GROUP_PARAMETERS                                                                           \
    const void *trans_a, const void *trans_b, const void *m, const void *n, const void *k,         \
        const void *alpha, void *const *a, const void *lda, void *const *b, const void *ldb,       \
        const void *beta, void *const *c, const void *ldc
#define CBLAS_GEMM_BATCH int layout, GROUP_PARAMETERS, blas_integer count, const void *sizes
#define FORTRAN_GEMM_BATCH                                                                         \
    GROUP_PARAMETERS, const void *count, const void *sizes, size_t length_1, size_t length_2
#define CBLAS_GEMM_STRIDED(scalar)                                                                 \
    int layout, int trans_a, int trans_b, blas_integer m, blas_integer n, blas_integer k,          \
        scalar alpha, const void *a, blas_integer lda, blas_integer stride_a, const void *b,       \
        blas_integer ldb, blas_integer stride_b, scalar beta, void *c, blas_integer ldc,           \
        blas_integer stride_c, blas_integer count
#define FORTRAN_GEMM_STRIDED                                                                       \
    const char *trans_a, const char *trans_b, const void *m, const void *n, const void *k,         \
        const void *alpha, const void *a, const void *lda, const void *stride_a, const void *b,    \
        const void *ldb, const void *stride_b, const void *beta, void *c, const void *ldc,         \
        const void *stride_c, const void *count, size_t length_1, size_t length_2

#endif
