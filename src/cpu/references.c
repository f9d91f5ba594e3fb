#include "cpu/references.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "cpu/definition.h"
#include "cpu/machine_code.h"
#include "cpu/scope.h"

#include <string.h>

bool references_is_routine(const char *name)
{
    static const char own_prefix[] = "shuntblas_";
    return own_object_exports(name) && strncmp(name, own_prefix, sizeof own_prefix - 1) != 0 &&
           strcmp(name, "dlsym") != 0 && strcmp(name, "dlclose") != 0;
}

static bool clear_weak_in(const struct objects *objects, int importer, bool is_global, void *unused)
{
    (void)is_global;
    (void)unused;
    const struct object *const object = &objects->list[importer];
    const char *name;
    for (uint32_t index = 0; (name = object_next_undefined(object, &index, true));) {
        if (!references_is_routine(name))
            continue;
        const struct definition found = definition_as_bound(objects, importer, name, NULL);
        void *const *const address = object_import(object, name).address_slot;
        if (!found.function && !found.is_behind_link_library && address &&
            object_holds(&objects->list[objects->own], *address))
            object_unbind(object, index);
    }
    return false;
}

/* Whether some definition is out of this importer's reach, and so may serve another. */
static bool has_foreign_definition(const struct objects *objects, int importer, const char *name)
{
    struct definition other;
    for (int i = 0; (other = definition_loaded(objects, name, i)).function; i++)
        if (!scope_holds(objects, importer, other.object))
            return true;
    return false;
}

/* Whether another object reaches us by a tail call of this name, and is bound to another function.
 */
static bool has_rival_tail_call(const struct objects *objects, const char *name,
                                const void *function)
{
    for (int i = 0; i < objects->count; i++) {
        const struct object *const other = &objects->list[i];
        void *const *const slot = object_import(other, name).slot;
        const int target = slot ? objects_find(objects, *slot) : -1;
        const bool may_reach_us = target == objects->own || target == i;
        const void *const its_function =
            may_reach_us ? definition_as_bound(objects, i, name, NULL).function : NULL;
        if (its_function && its_function != function &&
            code_jumps_through(other, 1, &slot, &(bool){false}) == JUMPS)
            return true;
    }
    return false;
}

/* A tail call does not tell who made it. Where two objects with different libraries make one, only
   one can be told from the other: so this one is bound past us, as it would have been without us.
 */
static void part_tail_calls(const struct objects *objects, int importer)
{
    enum { MOST_NAMES = 256 };
    const struct object *const object = &objects->list[importer];
    const char *names[MOST_NAMES];
    void *const *slots[MOST_NAMES];
    bool is_used[MOST_NAMES] = {false};
    int count = 0;
    uint32_t index = 0;
    while (count < MOST_NAMES && (names[count] = object_next_undefined(object, &index, false))) {
        if (references_is_routine(names[count]) &&
            has_foreign_definition(objects, importer, names[count])) {
            slots[count] = object_import(object, names[count]).slot;
            count++;
        }
    }
    if (count == 0 || code_jumps_through(object, count, slots, is_used) != JUMPS)
        return;
    for (int i = 0; i < count; i++) {
        const void *const function =
            is_used[i] ? definition_as_bound(objects, importer, names[i], NULL).function : NULL;
        if (function && *slots[i] != function && has_rival_tail_call(objects, names[i], function))
            object_bind(object, slots[i], function);
    }
}

static void inspect_opened(const struct objects *objects, void *handle)
{
    const int opened = objects_find_map(objects, handle);
    if (opened < 0)
        return;
    scope_search_handle(objects, opened, clear_weak_in, NULL);
    for (int i = opened; opened > 0 && i < objects->count; i++)
        if (scope_of_handle_holds(objects, opened, i))
            part_tail_calls(objects, i);
}

void references_mend(const void *handle)
{
    /* The handles that were treated lately, each combined with the generation at the time. */
    static _Atomic uint64_t treated[64];
    const uint64_t key = hash_bytes(objects_generation, &handle, sizeof handle);
    if (treated[key % COUNT_OF(treated)] == key)
        return;
    objects_inspect(inspect_opened, (void *)handle);
    treated[key % COUNT_OF(treated)] = key;
}
