#include "cpu/binding.h"

#include "base/arithmetic.h"
#include "base/message.h"
#include "base/undisturbed.h"

#include <stdlib.h>
#include <string.h>

_Atomic(struct binding *) binding_table[1 << BINDING_HASH_BITS];
_Thread_local blas_function binding_forwarded_to;

static bool was_bound(const char *symbol, const struct object *caller, const void *function)
{
    for (int i = 0; i < COUNT_OF(binding_table); i++)
        for (const struct binding *binding = binding_table[i]; binding; binding = binding->next)
            if ((const void *)binding->to.function == function &&
                strcmp(binding->symbol, symbol) == 0 &&
                object_holds(caller, binding->return_address))
                return true;
    return false;
}

static bool is_same(const struct binding *a, const struct binding *b)
{
    return a->symbol == b->symbol && a->return_address == b->return_address &&
           a->to.function == b->to.function && a->to.library == b->to.library &&
           a->to.has_wide_integers == b->to.has_wide_integers;
}

/* Records are never freed, so that no call needs a lock to read one. After a dlclose most places
   get the same answer as before, and their old record back. */
static struct binding *record_of(const struct binding *found)
{
    _Atomic(struct binding *) *const bucket = binding_bucket(found->symbol, found->return_address);
    struct binding *binding = *bucket;
    while (binding && !is_same(binding, found))
        binding = binding->next;
    if (!binding && (binding = malloc(sizeof *binding))) {
        memcpy(binding, found, sizeof *binding);
        binding->next = *bucket;
        while (!atomic_compare_exchange_weak(bucket, &binding->next, binding))
            continue;
    }
    return binding;
}

__attribute__((noinline)) static const struct binding *
bind(const char *symbol, const void *return_address, bool can_convert)
{
    const struct thread_state state = thread_state_save();
    const uint64_t generation = objects_settled_generation();
    const struct binding found = {.symbol = symbol,
                                  .return_address = return_address,
                                  .to = resolve(symbol, return_address, can_convert, was_bound)};
    struct binding *const binding = found.to.function ? record_of(&found) : NULL;
    if (binding)
        binding->generation = generation;
    thread_state_restore(&state);
    return binding;
}

static bool is_own_code(const void *address)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    extern const char __etext[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)__etext;
}

const struct binding *binding_search(const char *symbol, const void *return_address,
                                     bool can_convert)
{
    if (is_own_code(return_address) && binding_forwarded_to)
        return_address = (const void *)binding_forwarded_to;
    for (const struct binding *binding = *binding_bucket(symbol, return_address); binding;
         binding = binding->next)
        if (binding_holds(binding, symbol, return_address))
            return binding;
    return bind(symbol, return_address, can_convert);
}

const struct binding *binding_require(const char *symbol, const void *return_address,
                                      bool can_convert)
{
    const struct binding *const binding = binding_search(symbol, return_address, can_convert);
    if (!binding)
        give_up("no CPU BLAS or LAPACK with %s was found; install one, such as OpenBLAS, or name "
                "one in SHUNTBLAS_CPU_BLAS",
                symbol);
    return binding;
}
