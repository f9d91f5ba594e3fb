/* gemm_batch, whose products come in groups. Each group has its own shape, flags and scalars, and
   is routed as one call. */
#ifndef SHUNTBLAS_ABI_GROUPS_H
#define SHUNTBLAS_ABI_GROUPS_H

#include "abi/entry.h"

/* The arguments as they came. The operands have an address for each product, and the other arrays
   an element for each group. The lengths are those of the Fortran form's flags. */
struct groups {
    enum precision precision;
    bool is_cblas;
    int layout;
    const void *trans_a, *trans_b, *m, *n, *k, *alpha;
    void *const *a;
    const void *lda;
    void *const *b;
    const void *ldb, *beta;
    void *const *c;
    const void *ldc;
    blas_integer count;        /* in CBLAS */
    const void *count_address; /* in Fortran */
    const void *sizes;
    size_t length_1, length_2;
};

/* Finishes the call, on a device or in the caller's own library. */
void groups_enter(const char *symbol, const void *caller, const struct groups *groups);

#endif
