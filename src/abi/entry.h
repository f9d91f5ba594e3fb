/* What every entry point does around its own arguments:

       entry_begin(&entry, ...);
       if (the call is finished here) return;
       entry_forward(&entry)(the arguments as they came);
       entry_end(&entry); */
#ifndef SHUNTBLAS_ABI_ENTRY_H
#define SHUNTBLAS_ABI_ENTRY_H

#include "cpu/binding.h"
#include "cpu/signatures.h"
#include "route/route.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

struct entry {
    const struct binding *binding;
    blas_function outer_forwarded_to;
    struct routed_call routed;
};

static inline void entry_begin(struct entry *entry, const char *symbol, const void *caller,
                               bool can_convert)
{
    entry->binding = binding_for(symbol, caller, can_convert);
    entry->routed.is_open = false;
}

/* Returns the function to call. */
static inline blas_function entry_forward(struct entry *entry)
{
    entry->outer_forwarded_to = binding_forwarded_to;
    return binding_forwarded_to = entry->binding->to.function;
}

static inline void entry_end(const struct entry *entry)
{
    binding_forwarded_to = entry->outer_forwarded_to;
    if (__builtin_expect(entry->routed.is_open, 0))
        route_forwarded(&entry->routed);
}

/* The low half of a Fortran integer, which is there at either width. */
static inline uint32_t low_half(const void *integer)
{
    uint32_t half;
    memcpy(&half, integer, sizeof half);
    return half;
}

/* An integer at the caller's width. A missing one is 0. */
static inline int64_t fortran_integer(const struct binding *binding, const void *integer)
{
    int64_t value = integer ? (int32_t)low_half(integer) : 0;
    if (integer && binding->to.has_wide_integers)
        memcpy(&value, integer, sizeof value);
    return value;
}

static inline int64_t cblas_integer(const struct binding *binding, blas_integer value)
{
    return binding->to.has_wide_integers ? value : (int32_t)value;
}

/* For a call that needs conversion. Ends the process if a value is too large for the stand-in. */
void entry_check_integers(const struct binding *binding, const int64_t *values, int count);

#endif
