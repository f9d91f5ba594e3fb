/* What every entry point does around its own arguments:

       if (needs a look && the library takes the call) return;
       forward the call;
       visit_end(&visit);

   A small call passes through inline code only. */
#ifndef SHUNTBLAS_ABI_VISIT_H
#define SHUNTBLAS_ABI_VISIT_H

#include "cpu/binding.h"
#include "cpu/signatures.h"
#include "route/mode.h"
#include "route/route.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

struct visit {
    const struct binding *binding;
    struct routed_call routed;
};

/* The arguments as they came. Integers may have 32 or 64 bits, and flags may be anything. */
struct cblas_arguments {
    int layout, side, uplo, trans_a, trans_b, diag;
    blas_integer m, n, k, lda, ldb, ldc;
    const void *alpha, *beta, *a, *b;
    void *c;
};

/* What a routine does not have is NULL. */
struct fortran_arguments {
    const char *side, *uplo, *trans_a, *trans_b, *diag;
    const void *m, *n, *k, *lda, *ldb, *ldc;
    const void *alpha, *beta, *a, *b;
    void *c;
};

/* The low half of a Fortran integer, which is there at either width. */
static inline uint32_t low_half(const void *integer)
{
    uint32_t half;
    memcpy(&half, integer, sizeof half);
    return half;
}

static inline uint32_t longer(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Returns whether the call needs a look. m x n x k is at least its number of multiply-adds. */
static inline bool visit_begin(struct visit *visit, struct symbol *symbol, const void *caller,
                               enum routine routine, enum precision precision, uint32_t m,
                               uint32_t n, uint32_t k)
{
    visit->binding = binding_for(symbol, caller);
    visit->routed.is_open = false;
    const uint64_t shortcut_below =
        atomic_load_explicit(&mode_shortcut_below, memory_order_relaxed);
    return __builtin_expect(
        shape_weight(&(struct shape){routine, precision, m, n, k}) >= shortcut_below, 0);
}

/* These return whether the call was taken. */
bool visit_cblas(struct visit *visit, enum routine routine, enum precision precision,
                 const struct cblas_arguments *given);
bool visit_fortran(struct visit *visit, enum routine routine, enum precision precision,
                   const struct fortran_arguments *given);

static inline void visit_end(const struct visit *visit)
{
    if (__builtin_expect(visit->routed.is_open, 0))
        route_forwarded(&visit->routed);
}

#endif
