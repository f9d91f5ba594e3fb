/* The two functions of the loader that the preload library stands in front of. Both pass the call
   on, and hold no lock meanwhile. */
#include "abi/entry.h"
#include "abi/trampoline.h"
#include "cpu/holds.h"
#include "cpu/references.h"

#include <dlfcn.h>

/* The sanitizers' run-time libraries call dlsym before instrumented code can run. */
#define UNINSTRUMENTED __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *dlsym_function(void *handle, const char *name);

/* Another preloaded library may wrap dlsym too. The C library's is found by its version, which
   ours lacks, and then finds the next one. */
UNINSTRUMENTED static dlsym_function *next_dlsym(void)
{
    static dlsym_function *volatile next;
    if (!next) {
        dlsym_function *const in_libc = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
        next = (dlsym_function *)in_libc(RTLD_NEXT, "dlsym");
    }
    return next;
}

/* Fails as the search would have without us, and so sets dlerror. The volatile result keeps the
   compiler from making a jump of the call, since RTLD_NEXT counts from the caller. */
static void *search_past_us(void *handle, const char *name)
{
    (void)handle;
    void *volatile const found = next_dlsym()(RTLD_NEXT, name);
    return found;
}

/* Is set once constructors may run, which is after the sanitizers have called dlsym. */
static volatile bool is_loaded;

__attribute__((constructor)) static void mend_references_at_start(void)
{
    references_mend(_r_debug.r_map);
    is_loaded = true;
}

/* The search that was asked for is made too, as it clears dlerror. */
static void *give_own_entry(void *handle, const char *name)
{
    next_dlsym()(handle, name);
    return lookup_for_julia(name, handle, NULL);
}

/* A program may ask whether a routine exists, and take more for granted if it does. It must not
   find a name that no library but ours has. Julia, on the other hand, asks only libblastrampoline,
   and is given our entry points, which forward to that. A search in a handle is also our first news
   of a plug-in, and comes before the program calls it. */
static dlsym_function *choose_search(const void *handle, const char *name, const void *caller)
{
    const bool is_routine = name && references_is_routine(name);
    if (handle == RTLD_DEFAULT || handle == RTLD_NEXT || handle == _r_debug.r_map) {
        if (is_routine && handle != RTLD_NEXT)
            call_site_note_lookup(name);
        return is_routine && !lookup_is_defined(name) ? search_past_us : next_dlsym();
    }
    references_mend(handle);
    return is_routine && lookup_for_julia(name, handle, caller) ? give_own_entry : next_dlsym();
}

UNINSTRUMENTED static blas_function choose_dlsym(const struct trampoline *trampoline,
                                                 const void *return_address, const void *handle,
                                                 const void *name)
{
    (void)trampoline;
    return (blas_function)(is_loaded ? choose_search(handle, name, return_address) : next_dlsym());
}

TRAMPOLINE(dlsym, .choose = choose_dlsym);

/* Bindings must not outlive the objects that they were found in. */
EXPORT int dlclose(void *handle)
{
    int (*const next)(void *) = (int (*)(void *))search_past_us(RTLD_NEXT, "dlclose");
    holds_take(handle);
    objects_begin_closing();
    const int result = next(handle);
    if (result == 0)
        holds_release(next);
    objects_end_closing();
    return result;
}
