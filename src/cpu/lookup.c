#include "cpu/lookup.h"

#include "base/arithmetic.h"
#include "cpu/machine_code.h"
#include "cpu/name.h"
#include "cpu/scope.h"

#include <stdio.h>

struct request {
    const char *name;
    const void *return_address;
    earlier_binding *was_bound;
    int skipped;
    const void *handle;
    struct provider found;
};

struct definition {
    void *function;
    int object;
    bool is_behind_link_library;
};

struct search {
    const char *name, *version;
    int newest_global; /* global objects that were loaded after this one are passed over */
    int own_position;  /* see own_global_position */
    struct definition found;
};

static bool is_object(const struct objects *objects, int index, bool is_global, void *context)
{
    (void)objects;
    (void)is_global;
    return index == *(const int *)context;
}

static bool is_in_scope(const struct objects *objects, int from, int index)
{
    return scope_search(objects, from, is_object, &index) >= 0;
}

/* Objects ahead of us in the global scope have had the call already, if they define its name. A
   wrapper among them has passed it on to us, and must not get it back. */
static int own_global_position(const struct objects *objects)
{
    return is_in_scope(objects, 0, objects->own) ? objects->own : 0;
}

static bool is_shuntblas(const struct object *object)
{
    return object_definition(object, "shuntblas_version", NULL);
}

static bool is_link_library(const struct object *object)
{
    return is_shuntblas(object) && object_definition(object, "cblas_xerbla", NULL);
}

static bool defines(const struct objects *objects, int index, bool is_global, void *context)
{
    struct search *const search = context;
    const struct object *const object = &objects->list[index];
    if (is_global && (index < search->own_position || index > search->newest_global))
        return false;
    void *const function = object_definition(object, search->name, search->version);
    if (function && is_shuntblas(object)) {
        search->found.is_behind_link_library |= is_link_library(object);
        return false;
    }
    search->found.function = function;
    search->found.object = index;
    return function;
}

static struct search search_for(const struct objects *objects, const char *name)
{
    return (struct search){.name = name,
                           .newest_global = objects->count,
                           .own_position = own_global_position(objects)};
}

static struct definition nth_definition(const struct objects *objects, const char *name, int nth)
{
    struct search search = search_for(objects, name);
    for (int i = search.own_position; i < objects->count; i++)
        if (defines(objects, i, false, &search) && nth-- == 0)
            return search.found;
    return (struct definition){0};
}

/* A reference is bound when its object is loaded, before later objects became global, or else
   lazily at its first call. */
static struct definition as_bound(const struct objects *objects, int importer, const char *name,
                                  earlier_binding *was_bound)
{
    const struct object *const object = &objects->list[importer];
    const struct import import = object_import(object, name);
    struct search now = search_for(objects, name);
    now.version = import.version;
    struct search at_loading = now;
    at_loading.newest_global = importer;
    scope_search(objects, importer, defines, &now);
    scope_search(objects, importer, defines, &at_loading);
    const void *const early = at_loading.found.function;
    const bool is_early = early && (early == now.found.function || !import.is_lazy || !was_bound ||
                                    was_bound(name, object, early));
    return is_early ? at_loading.found : now.found;
}

/* The object whose reference the call went through, if the call's instruction shows that; or -1. */
static int evident_importer(const struct objects *objects, int caller,
                            const struct request *request)
{
    const void *const called = code_called_before(&objects->list[caller], request->return_address);
    const int callee = called ? objects_find(objects, called) : -1;
    if (callee < 0)
        return -1;
    const struct object *const object = &objects->list[callee];
    if (!is_shuntblas(object) && object_import(object, request->name).slot)
        return callee;
    void *const *const slot = object_import(&objects->list[caller], request->name).slot;
    return slot && *slot == called ? caller : -1;
}

/* The ways in which a call that returns to the caller may have reached us, least likely first. */
enum suspicion {
    INNOCENT,
    IMPORTS_NAME,
    HANDS_OUT_ADDRESS,
    IS_CALLER,
    HAS_TAIL_CALL,
    IS_CALLER_WITH_DLSYM,
    HAS_TAIL_CALL_IN_CALLERS_SCOPE,
    IS_CALLER_WITH_ADDRESS
};

static enum suspicion suspicion_of(const struct objects *objects, int suspect, int caller,
                                   const char *name)
{
    const struct object *const object = &objects->list[suspect];
    const struct import import = object_import(object, name);
    /* A slot that leads into its own object is not bound to us, or not yet. */
    const bool is_bound = import.slot && !object_holds(object, *import.slot);
    const enum jumps jumps = is_bound ? code_jumps_through(object, import.slot) : NEVER_JUMPS;
    if (suspect == caller)
        return jumps != NEVER_JUMPS || import.takes_address ? IS_CALLER_WITH_ADDRESS
               : object_import(object, "dlsym").slot        ? IS_CALLER_WITH_DLSYM
                                                            : IS_CALLER;
    if (jumps == JUMPS)
        return caller >= 0 && is_in_scope(objects, caller, suspect) ? HAS_TAIL_CALL_IN_CALLERS_SCOPE
                                                                    : HAS_TAIL_CALL;
    return !is_bound                                   ? INNOCENT
           : import.takes_address || jumps == MAY_JUMP ? HANDS_OUT_ADDRESS
                                                       : IMPORTS_NAME;
}

/* For a call through a pointer, or from generated code. Of equal suspects the newest is taken. */
static struct definition of_likeliest_importer(const struct objects *objects, int caller,
                                               const struct request *request)
{
    struct definition best = nth_definition(objects, request->name, 0);
    const bool has_rivals = nth_definition(objects, request->name, 1).function;
    enum suspicion strongest = IMPORTS_NAME;
    for (int i = 0; i < objects->count; i++) {
        if (i == objects->own || (!has_rivals && i != caller))
            continue;
        const enum suspicion suspicion =
            has_rivals ? suspicion_of(objects, i, caller, request->name) : IS_CALLER;
        if (suspicion < strongest)
            continue;
        const struct definition found = as_bound(objects, i, request->name, request->was_bound);
        if (found.function || found.is_behind_link_library) {
            best = found;
            strongest = suspicion;
        }
    }
    return best;
}

static struct object definer_of(const struct objects *objects, int from, const char *stem,
                                const struct spelling *spelling)
{
    for (int is_cblas = 0; is_cblas < 2; is_cblas++) {
        const struct symbol_name name = name_spell(stem, spelling, is_cblas);
        if (object_definition(&objects->list[from], name.text, NULL))
            return objects->list[from];
        const struct definition found = as_bound(objects, from, name.text, NULL);
        if (found.function)
            return objects->list[found.object];
    }
    return (struct object){0};
}

/* Debian's libblas.so.3 leaves the counting to the libopenblas.so.0 that it needs. */
static void *thread_counter_of(const struct objects *objects, const struct object *blas,
                               const struct spelling *spelling)
{
    static const char *const names[] = {"openblas_get_num_threads", "bli_thread_get_num_threads",
                                        "MKL_Get_Max_Threads", "mkl_serv_get_max_threads",
                                        "flexiblas_get_num_threads"};
    void *counter = NULL;
    for (int n = 0; n < COUNT_OF(names) && !counter; n++) {
        struct symbol_name name;
        snprintf(name.text, sizeof name.text, "%s%s%s", spelling->prefix, names[n],
                 spelling->suffix);
        counter = object_definition(blas, name.text, NULL);
        for (int i = 0; i < objects->count && !counter; i++) {
            void *const function = object_definition(&objects->list[i], name.text, NULL);
            counter = function && object_needs(blas, &objects->list[i]) ? function : NULL;
        }
    }
    return counter;
}

/* The program's dlclose comes to us if we have one, and stand before the C library. */
static bool sees_unloading(const struct objects *objects)
{
    struct search search = search_for(objects, "dlclose");
    return search.own_position > 0 &&
           object_definition(&objects->list[objects->own], search.name, NULL) &&
           scope_search(objects, 0, defines, &search) >= 0;
}

static void describe(const struct objects *objects, struct definition definition,
                     struct request *request)
{
    struct provider *const found = &request->found;
    found->function = definition.function;
    if (!found->function)
        return;
    const struct spelling *const spelling = name_parse(request->name).spelling;
    found->objects[DEFINER] = objects->list[definition.object];
    found->objects[ITS_BLAS] = definer_of(objects, definition.object, "ddot", spelling);
    found->objects[ITS_LAPACK] = definer_of(objects, definition.object, "dgetrf", spelling);
    found->thread_counter = thread_counter_of(
        objects, &found->objects[found->objects[ITS_BLAS].map ? ITS_BLAS : DEFINER], spelling);
    found->is_stand_in = definition.is_behind_link_library;
    found->sees_unloading = sees_unloading(objects);
}

static void inspect_for_call(const struct objects *objects, void *context)
{
    struct request *const request = context;
    const int caller = objects_find(objects, request->return_address);
    const int importer = caller < 0 ? -1 : evident_importer(objects, caller, request);
    describe(objects,
             importer >= 0 ? as_bound(objects, importer, request->name, request->was_bound)
                           : of_likeliest_importer(objects, caller, request),
             request);
    request->found.is_stand_in |= is_link_library(&objects->list[objects->own]);
    request->found.caller_path = caller < 0 ? NULL : objects->list[caller].path;
}

struct provider lookup_for_call(const char *name, const void *return_address,
                                earlier_binding *was_bound)
{
    struct request request = {
        .name = name, .return_address = return_address, .was_bound = was_bound};
    objects_inspect(inspect_for_call, &request);
    return request.found;
}

static void inspect_loaded(const struct objects *objects, void *context)
{
    struct request *const request = context;
    describe(objects, nth_definition(objects, request->name, request->skipped), request);
}

struct provider lookup_loaded(const char *name, int skipped)
{
    struct request request = {.name = name, .skipped = skipped};
    objects_inspect(inspect_loaded, &request);
    return request.found;
}

/* A handle is the address of the loader's record. */
static void inspect_handle(const struct objects *objects, void *context)
{
    struct request *const request = context;
    const int opened = objects_find_map(objects, request->handle);
    struct search search = search_for(objects, request->name);
    if (opened >= 0 && scope_search_handle(objects, opened, defines, &search) >= 0)
        describe(objects, search.found, request);
}

struct provider lookup_in_handle(const char *name, const void *handle)
{
    struct request request = {.name = name, .handle = handle};
    objects_inspect(inspect_handle, &request);
    return request.found;
}

static void inspect_definitions(const struct objects *objects, void *context)
{
    struct request *const request = context;
    for (int i = 0; i < objects->count && !request->found.function; i++)
        if (!is_shuntblas(&objects->list[i]) || is_link_library(&objects->list[i]))
            request->found.function = object_definition(&objects->list[i], request->name, NULL);
}

bool lookup_is_defined(const char *name)
{
    struct request request = {.name = name};
    objects_inspect(inspect_definitions, &request);
    return request.found.function;
}
