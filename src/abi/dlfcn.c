/* The two functions of the loader that the preload library stands in front of. Both pass the call
   on, and hold no lock meanwhile. */
#include "abi/entry.h"
#include "abi/trampoline.h"

#include <dlfcn.h>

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

static bool is_only_ours(const char *name)
{
    static const char own_prefix[] = "shuntblas_";
    return strncmp(name, own_prefix, sizeof own_prefix - 1) != 0 && !lookup_is_defined(name);
}

/* A program may ask whether a routine exists, and take more for granted if it does. It must not
   find a name that no library but ours has. */
UNINSTRUMENTED static blas_function choose_dlsym(const struct trampoline *trampoline,
                                                 const void *return_address, const void *handle,
                                                 const void *name)
{
    (void)trampoline;
    (void)return_address;
    const bool is_global_search = handle == RTLD_DEFAULT || handle == _r_debug.r_map;
    return is_global_search && name && own_object_exports(name) && is_only_ours(name)
               ? (blas_function)search_past_us
               : (blas_function)next_dlsym();
}

TRAMPOLINE(dlsym, .choose = choose_dlsym);

/* Bindings must not outlive the objects that they were found in. */
EXPORT int dlclose(void *handle)
{
    int (*const next)(void *) = (int (*)(void *))search_past_us(RTLD_NEXT, "dlclose");
    objects_begin_closing();
    const int result = next(handle);
    objects_end_closing();
    return result;
}
