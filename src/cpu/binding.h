/* Finds, for each caller, the function that it would have reached without us. */
#ifndef SHUNTBLAS_CPU_BINDING_H
#define SHUNTBLAS_CPU_BINDING_H

#include "cpu/library.h"

#include <stdatomic.h>
#include <stddef.h>

/* Holds for all callers in one range of addresses, and never changes. */
struct binding {
    uintptr_t begin, size;
    blas_function function;
    struct cpu_library *library; /* NULL if it could not be examined */
    const struct binding *next;
};

/* One of our exported names. */
struct symbol {
    const char *name;
    struct spelling spelling;
    _Atomic(const struct binding *) bindings;
};

/* Searches the loaded objects, then the default libraries. NULL if there is no such function. */
const struct binding *binding_search(struct symbol *symbol, const void *caller);

/* As binding_search, but ends the process with a message in place of returning NULL. */
const struct binding *binding_require(struct symbol *symbol, const void *caller);

/* `caller` is the entry point's return address. */
static inline const struct binding *binding_for(struct symbol *symbol, const void *caller)
{
    const struct binding *binding = atomic_load_explicit(&symbol->bindings, memory_order_acquire);
    for (; binding; binding = binding->next)
        if (__builtin_expect((uintptr_t)caller - binding->begin < binding->size, 1))
            return binding;
    return binding_require(symbol, caller);
}

#endif
