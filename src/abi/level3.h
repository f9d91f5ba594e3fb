/* What the level-3 entry points share. A small call passes through inline code only. */
#ifndef SHUNTBLAS_ABI_LEVEL3_H
#define SHUNTBLAS_ABI_LEVEL3_H

#include "abi/entry.h"
#include "base/text.h"

/* The arguments as they came. Integers may have 32 or 64 bits, and flags may be anything. */
struct cblas_arguments {
    int layout, side, uplo, trans_a, trans_b, diag;
    blas_integer m, n, k, lda, ldb, ldc, stride_a, stride_b, stride_c, count;
    const void *alpha, *beta, *a, *b;
    void *c;
};

/* What a routine does not have is NULL. */
struct fortran_arguments {
    const char *side, *uplo, *trans_a, *trans_b, *diag;
    const void *m, *n, *k, *lda, *ldb, *ldc, *stride_a, *stride_b, *stride_c, *count;
    const void *alpha, *beta, *a, *b;
    void *c;
};

static inline uint32_t longer(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline char cblas_letter(int value, int first, const char *letters)
{
    return (char)(value >= first && value - first < (int)strlen(letters) ? letters[value - first]
                                                                         : '?');
}

static inline char fortran_letter(const char *flag)
{
    return (char)(flag ? text_upper(*flag) : '?');
}

/* The columns of a batch's outputs. Stops at UINT32_MAX. */
static inline uint32_t side_by_side(uint32_t columns, uint32_t products)
{
    uint32_t all;
    return __builtin_mul_overflow(columns, products, &all) ? UINT32_MAX : all;
}

/* Binds the call, and returns false if it can be forwarded at once. m x n x k is at least its
   number of multiply-adds. */
static inline bool entry_needs_routing(struct entry *entry, const char *symbol, const void *caller,
                                       enum routine routine, enum precision precision, uint32_t m,
                                       uint32_t n, uint32_t k)
{
    entry_begin(entry, symbol, caller, true);
    return __builtin_expect(
        !route_skips_blas(routine, precision, m, n, k) || entry->binding->to.needs_conversion, 0);
}

/* These return false if the call is still to be forwarded. */
bool entry_finishes_cblas(struct entry *entry, enum routine routine, enum precision precision,
                          const struct cblas_arguments *given);
bool entry_finishes_fortran(struct entry *entry, enum routine routine, enum precision precision,
                            const struct fortran_arguments *given);

#endif
