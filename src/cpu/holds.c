#include "cpu/holds.h"

#include "base/arithmetic.h"
#include "cpu/definition.h"
#include "cpu/name.h"
#include "cpu/references.h"
#include "cpu/scope.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* One handle of ours, which keeps a provider loaded for one importer. */
struct hold {
    struct hold *next;
    const void *importer; /* the loader's record */
    char *provider_path;
    void *handle;
    bool is_needed;
};

/* A thread takes the whole list while it works on it, so that no lock is held across dlclose. */
static _Atomic(struct hold *) holds;

static void keep(struct hold *hold)
{
    hold->next = holds;
    while (!atomic_compare_exchange_weak(&holds, &hold->next, hold))
        continue;
}

static bool is_bound_to_us(const struct objects *objects, const struct object *object,
                           const char *name)
{
    void *const *const slot = references_is_routine(name) ? object_import(object, name).slot : NULL;
    return slot && object_holds(&objects->list[objects->own], *slot);
}

struct closing {
    const void *handle;
    struct hold *holds;
};

static void add_hold(struct closing *closing, const void *importer, const char *provider_path)
{
    for (const struct hold *hold = closing->holds; hold; hold = hold->next)
        if (hold->importer == importer && strcmp(hold->provider_path, provider_path) == 0)
            return;
    struct hold *const hold = malloc(sizeof *hold);
    char *const path = strdup(provider_path);
    if (hold && path) {
        *hold = (struct hold){
            .next = closing->holds, .importer = importer, .provider_path = path, .is_needed = true};
        closing->holds = hold;
    } else {
        free(hold);
        free(path);
    }
}

static bool may_be_provider(const struct objects *objects, int index, bool is_global, void *unused)
{
    static const char *const stems[] = {"dgemm", "sgemm", "dgetrf"};
    (void)is_global;
    (void)unused;
    for (int i = 0; i < COUNT_OF(stems) * SPELLING_COUNT * 2; i++) {
        const struct symbol_name name = name_spell(
            stems[i / (SPELLING_COUNT * 2)], &routine_spellings[i / 2 % SPELLING_COUNT], i % 2);
        if (object_definition(&objects->list[index], name.text, NULL))
            return true;
    }
    return false;
}

/* Only the handle's own libraries can be unloaded, and those that stay need holds. */
static void inspect_closing(const struct objects *objects, void *context)
{
    struct closing *const closing = context;
    const int opened = objects_find_map(objects, closing->handle);
    if (opened <= 0 || scope_search_handle(objects, opened, may_be_provider, NULL) < 0)
        return;
    for (int i = 0; i < objects->count; i++) {
        const struct object *const object = &objects->list[i];
        const char *name;
        for (uint32_t index = 0; (name = object_next_undefined(object, &index, false));) {
            if (!is_bound_to_us(objects, object, name) || scope_of_handle_holds(objects, opened, i))
                continue;
            const struct definition found = definition_as_bound(objects, i, name, NULL);
            if (found.function && scope_of_handle_holds(objects, opened, found.object))
                add_hold(closing, object->map, objects->list[found.object].path);
        }
    }
}

void holds_take(const void *handle)
{
    struct closing closing = {handle, atomic_exchange(&holds, NULL)};
    objects_inspect(inspect_closing, &closing);
    for (struct hold *hold = closing.holds, *next; hold; hold = next) {
        next = hold->next;
        if (!hold->handle)
            hold->handle = dlopen(hold->provider_path, RTLD_LAZY | RTLD_NOLOAD);
        keep(hold);
    }
}

static void inspect_importers(const struct objects *objects, void *list)
{
    for (struct hold *hold = list; hold; hold = hold->next)
        hold->is_needed = objects_find_map(objects, hold->importer) >= 0;
}

void holds_release(int (*close_handle)(void *))
{
    struct hold *const list = atomic_exchange(&holds, NULL);
    if (list)
        objects_inspect(inspect_importers, list);
    for (struct hold *hold = list, *next; hold; hold = next) {
        next = hold->next;
        if (hold->is_needed) {
            keep(hold);
            continue;
        }
        if (hold->handle)
            close_handle(hold->handle);
        free(hold->provider_path);
        free(hold);
    }
}
