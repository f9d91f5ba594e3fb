#include "cpu/definition.h"

#include "cpu/scope.h"

struct search {
    const char *name, *version;
    int newest_global; /* global objects that were loaded after this one are passed over */
    int own_position;  /* see own_global_position */
    struct definition found;
};

/* Objects ahead of us in the global scope have had the call already, if they define its name. A
   wrapper among them has passed it on to us, and must not get it back. */
static int own_global_position(const struct objects *objects)
{
    return scope_holds(objects, 0, objects->own) ? objects->own : 0;
}

bool is_shuntblas(const struct object *object)
{
    return object_definition(object, "shuntblas_version", NULL);
}

bool is_link_library(const struct object *object)
{
    return is_shuntblas(object) && object_definition(object, "cblas_xerbla", NULL);
}

bool is_blastrampoline(const struct object *object)
{
    return object_definition(object, "lbt_get_config", NULL);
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

struct definition definition_loaded(const struct objects *objects, const char *name, int skipped)
{
    struct search search = search_for(objects, name);
    for (int i = search.own_position; i < objects->count; i++)
        if (defines(objects, i, false, &search) && skipped-- == 0)
            return search.found;
    return (struct definition){0};
}

/* A reference is bound when its object is loaded, before later objects became global, or else
   lazily at its first call. */
struct definition definition_as_bound(const struct objects *objects, int importer, const char *name,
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

struct definition definition_in_handle(const struct objects *objects, int opened, const char *name)
{
    struct search search = search_for(objects, name);
    scope_search_handle(objects, opened, defines, &search);
    return search.found;
}

bool definition_is_interposed(const struct objects *objects, const char *name)
{
    struct search search = search_for(objects, name);
    return search.own_position > 0 && object_definition(&objects->list[objects->own], name, NULL) &&
           scope_search(objects, 0, defines, &search) >= 0;
}
