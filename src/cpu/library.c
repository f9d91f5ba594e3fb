#include "cpu/library.h"

#include "base/arithmetic.h"
#include "cpu/objects.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(struct cpu_library *) libraries;

static blas_function find(const struct cpu_library *library, const char *head, const char *name,
                          const char *tail)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s%s", library->spelling.prefix, head, name, tail);
    const blas_function function = (blas_function)foreign_symbol(library->handle, symbol);
    dlerror(); /* a miss of ours is not the program's next error */
    return function;
}

/* A dot product of this many elements is valid at either width: 32-bit integers see one element,
   and 64-bit integers a negative count, which means none. */
static enum integer_width probe_width(const struct cpu_library *library)
{
    typedef double fortran_dot(const int64_t *, const double *, const int64_t *, const double *,
                               const int64_t *);
    typedef double cblas_dot(int64_t, const double *, int64_t, const double *, int64_t);
    const int64_t count = (int64_t)UINT64_C(0xffffffff00000001);
    const int64_t step = 1;
    const double one = 1;

    if (*library->spelling.suffix)
        return WIDTH_64;
    fortran_dot *const fortran = (fortran_dot *)find(library, "", "ddot", "_");
    cblas_dot *const cblas = fortran ? NULL : (cblas_dot *)find(library, "cblas_", "ddot", "");
    if (!fortran && !cblas)
        return WIDTH_UNKNOWN;
    const double sum =
        fortran ? fortran(&count, &one, &step, &one, &step) : cblas(count, &one, step, &one, step);
    return sum == 1 ? WIDTH_32 : sum == 0 ? WIDTH_64 : WIDTH_UNKNOWN;
}

static blas_function find_thread_counter(const struct cpu_library *library)
{
    static const char *const names[] = {"openblas_get_num_threads", "bli_thread_get_num_threads",
                                        "MKL_Get_Max_Threads", "mkl_serv_get_max_threads",
                                        "flexiblas_get_num_threads"};
    blas_function counter = NULL;
    for (int i = 0; i < COUNT_OF(names) && !counter; i++)
        counter = find(library, "", names[i], library->spelling.suffix);
    return counter;
}

struct cpu_library *cpu_library_of(void *symbol, struct spelling spelling)
{
    char *const path = object_holding(symbol).path;
    void *const handle = path && *path ? object_open(path) : NULL;
    struct cpu_library *library = atomic_load(&libraries);
    for (; library; library = library->next)
        if (library->handle == handle && strcmp(library->spelling.prefix, spelling.prefix) == 0 &&
            strcmp(library->spelling.suffix, spelling.suffix) == 0)
            return library;

    library = handle ? calloc(1, sizeof *library) : NULL;
    if (!library)
        return NULL;
    library->handle = handle;
    /* The file itself, since libblas.so.3 is a link that users turn from one BLAS to another. */
    library->path = realpath(path, NULL);
    if (!library->path)
        library->path = path;
    library->spelling = spelling;
    library->width = probe_width(library);
    library->count_threads = (int (*)(void))find_thread_counter(library);
    /* No lock, as the caller may hold the loader's. A race only lists a library twice. */
    library->next = atomic_load(&libraries);
    while (!atomic_compare_exchange_weak(&libraries, &library->next, library))
        continue;
    return library;
}

int cpu_library_threads(const struct cpu_library *library)
{
    return library->count_threads ? (int)larger(library->count_threads(), 1) : 1;
}

const struct routine_address *cpu_library_routine(struct cpu_library *library,
                                                  enum precision precision, enum routine routine)
{
    struct routine_address *const address = &library->routines[precision][routine];
    if (address->function)
        return address;
    char name[16];
    snprintf(name, sizeof name, "%c%s", precision_letter(precision), routine_names[routine]);
    const char *const suffix = library->spelling.suffix;
    blas_function function = find(library, "", name, *suffix ? "_64_" : "_");
    if (!function && *suffix)
        function = find(library, "", name, "_64");
    address->is_cblas = !function;
    address->function = function ? function : find(library, "cblas_", name, suffix);
    return address->function ? address : NULL;
}
