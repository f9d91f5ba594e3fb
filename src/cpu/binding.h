/* Remembers, for each place that calls one of our exported names, where its calls go. */
#ifndef SHUNTBLAS_CPU_BINDING_H
#define SHUNTBLAS_CPU_BINDING_H

#include "cpu/objects.h"
#include "cpu/resolve.h"

/* Only the generation ever changes. */
struct binding {
    const char *symbol; /* compared by address */
    const void *return_address;
    _Atomic uint64_t generation; /* of the loaded objects, for which it holds */
    struct resolution to;
    struct binding *next;
};

enum { BINDING_HASH_BITS = 12 };

extern _Atomic(struct binding *) binding_table[1 << BINDING_HASH_BITS]
    __attribute__((visibility("hidden")));

/* The function to which this thread is forwarding a call. If that ends by jumping to one of our
   names, the return address lies in our own code, and this tells who the caller is. */
extern _Thread_local blas_function binding_forwarded_to __attribute__((visibility("hidden")));

/* NULL if there is no such function. `symbol` must be a static string. See resolve for the rest. */
const struct binding *binding_search(const char *symbol, const void *return_address,
                                     bool can_convert);

/* As binding_search, but ends the process with a message in place of returning NULL. */
const struct binding *binding_require(const char *symbol, const void *return_address,
                                      bool can_convert);

static inline _Atomic(struct binding *) *binding_bucket(const char *symbol,
                                                        const void *return_address)
{
    const uint64_t key = (uintptr_t)symbol + (uintptr_t)return_address;
    return &binding_table[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BINDING_HASH_BITS)];
}

static inline bool binding_holds(const struct binding *binding, const char *symbol,
                                 const void *return_address)
{
    return binding->symbol == symbol && binding->return_address == return_address &&
           atomic_load_explicit(&binding->generation, memory_order_relaxed) ==
               atomic_load_explicit(&objects_generation, memory_order_relaxed);
}

/* binding_require, with the usual case inline. */
static inline const struct binding *binding_for(const char *symbol, const void *return_address,
                                                bool can_convert)
{
    const struct binding *const first =
        atomic_load_explicit(binding_bucket(symbol, return_address), memory_order_acquire);
    return __builtin_expect(first && binding_holds(first, symbol, return_address), 1)
               ? first
               : binding_require(symbol, return_address, can_convert);
}

#endif
