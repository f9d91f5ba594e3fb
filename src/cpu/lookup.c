#include "cpu/lookup.h"

#include "base/arithmetic.h"
#include "cpu/name.h"

#include <stdio.h>

struct request {
    const char *name;
    const struct call_site *site;
    int skipped;
    const void *handle;
    struct provider found;
};

static struct object definer_of(const struct objects *objects, int from, const char *stem,
                                const struct spelling *spelling)
{
    for (int is_cblas = 0; is_cblas < 2; is_cblas++) {
        const struct symbol_name name = name_spell(stem, spelling, is_cblas);
        if (object_definition(&objects->list[from], name.text, NULL))
            return objects->list[from];
        const struct definition found = definition_as_bound(objects, from, name.text, NULL);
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
    void *counter = object_definition(blas, "lbt_get_num_threads", NULL);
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
    found->sees_unloading = definition_is_interposed(objects, "dlclose");
}

static void inspect_for_call(const struct objects *objects, void *context)
{
    struct request *const request = context;
    const int caller = objects_find(objects, request->site->return_address);
    describe(objects, call_site_definition(objects, caller, request->site), request);
    request->found.is_stand_in |= is_link_library(&objects->list[objects->own]);
    request->found.caller_path = caller < 0 ? NULL : objects->list[caller].path;
}

struct provider lookup_for_call(const struct call_site *site)
{
    struct request request = {.name = site->name, .site = site};
    objects_inspect(inspect_for_call, &request);
    return request.found;
}

static void inspect_loaded(const struct objects *objects, void *context)
{
    struct request *const request = context;
    describe(objects, definition_loaded(objects, request->name, request->skipped), request);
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
    if (opened >= 0)
        describe(objects, definition_in_handle(objects, opened, request->name), request);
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

static void inspect_for_julia(const struct objects *objects, void *context)
{
    struct request *const request = context;
    const int opened = objects_find_map(objects, request->handle);
    if (opened >= 0 && is_blastrampoline(&objects->list[opened]) &&
        object_definition(&objects->list[opened], request->name, NULL) &&
        !object_holds(&objects->list[opened], request->site->return_address))
        request->found.function =
            object_definition(&objects->list[objects->own], request->name, NULL);
}

void *lookup_for_julia(const char *name, const void *handle, const void *return_address)
{
    const struct call_site site = {.name = name, .return_address = return_address};
    struct request request = {.name = name, .site = &site, .handle = handle};
    objects_inspect(inspect_for_julia, &request);
    return request.found.function;
}
