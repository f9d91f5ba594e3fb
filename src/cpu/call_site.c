#include "cpu/call_site.h"

#include "base/hash.h"
#include "cpu/machine_code.h"
#include "cpu/scope.h"

/* The object whose reference the call went through, if the call's instruction shows that; or -1. */
static int evident_importer(const struct objects *objects, int caller, const struct call_site *site)
{
    const void *const called = code_called_before(&objects->list[caller], site->return_address);
    const int callee = called ? objects_find(objects, called) : -1;
    if (callee < 0)
        return -1;
    const struct object *const object = &objects->list[callee];
    if (!is_shuntblas(object) && object_import(object, site->name).slot)
        return callee;
    void *const *const slot = object_import(&objects->list[caller], site->name).slot;
    return slot && *slot == called ? caller : -1;
}

/* The ways in which a call that returns to the caller may have reached us, least likely first. */
enum evidence {
    RULED_OUT,
    IMPORTS_NAME,
    HANDS_OUT_ADDRESS,
    IS_CALLER,
    HAS_TAIL_CALL,
    IS_BLASTRAMPOLINE, /* for whose routines our dlsym hands out our own */
    IS_CALLER_WITH_DLSYM,
    HAS_TAIL_CALL_IN_CALLERS_SCOPE,
    IS_CALLER_WITH_ADDRESS
};

/* Two names may share a flag, which only makes the evidence weaker. */
static atomic_bool *lookup_flag(const char *name)
{
    static atomic_bool flags[4096];
    return &flags[hash_text(0, name) % sizeof flags];
}

void call_site_note_lookup(const char *name)
{
    *lookup_flag(name) = true;
}

/* A slot is bound to us, or to a wrapper ahead of us, once it leads to an object that early. */
static bool is_bound(const struct objects *objects, int importer, const struct import *import)
{
    const int target = import->slot ? objects_find(objects, *import->slot) : -1;
    return target >= 0 && target != importer && target <= objects->own;
}

static enum evidence evidence_for(const struct objects *objects, int candidate, int caller,
                                  const char *name)
{
    const struct object *const object = &objects->list[candidate];
    if (is_blastrampoline(object))
        return IS_BLASTRAMPOLINE;
    const struct import import = object_import(object, name);
    if (candidate == caller && import.address_slot)
        return IS_CALLER_WITH_ADDRESS;
    const bool is_importer = is_bound(objects, candidate, &import);
    const enum jumps jumps =
        is_importer ? code_jumps_through(object, 1, &import.slot, &(bool){false}) : NEVER_JUMPS;
    if (candidate == caller)
        return jumps != NEVER_JUMPS ? IS_CALLER_WITH_ADDRESS
               : *lookup_flag(name) ? IS_CALLER_WITH_DLSYM
                                    : IS_CALLER;
    if (jumps == JUMPS)
        return caller >= 0 && scope_holds(objects, caller, candidate)
                   ? HAS_TAIL_CALL_IN_CALLERS_SCOPE
                   : HAS_TAIL_CALL;
    return !is_importer                               ? RULED_OUT
           : import.address_slot || jumps == MAY_JUMP ? HANDS_OUT_ADDRESS
                                                      : IMPORTS_NAME;
}

/* Has no function if the object neither imports the name nor may hold the call. */
static struct definition definition_for(const struct objects *objects, int candidate, int caller,
                                        const struct call_site *site)
{
    const struct object *const object = &objects->list[candidate];
    if (is_blastrampoline(object))
        return definition_in_handle(objects, candidate, site->name);
    if (candidate == objects->own ||
        (candidate != caller && !object_import(object, site->name).slot))
        return (struct definition){0};
    return definition_as_bound(objects, candidate, site->name, site->was_bound);
}

static bool is_answer(struct definition definition)
{
    return definition.function || definition.is_behind_link_library;
}

/* For a call through a pointer, or from generated code. Searching code takes time, so evidence is
   weighed only between importers that disagree. Of equally likely ones the newest is taken. */
static struct definition of_likeliest_importer(const struct objects *objects, int caller,
                                               const struct call_site *site)
{
    const bool has_rivals = definition_loaded(objects, site->name, 1).function;
    struct definition best = {0};
    bool is_unanimous = true;
    for (int i = 0; i < objects->count && is_unanimous; i++) {
        const struct definition found = has_rivals || i == caller
                                            ? definition_for(objects, i, caller, site)
                                            : (struct definition){0};
        is_unanimous = !is_answer(found) || !is_answer(best) || found.function == best.function;
        best = is_answer(found) ? found : best;
    }
    enum evidence strongest = IMPORTS_NAME;
    for (int i = 0; i < objects->count && !is_unanimous; i++) {
        const struct definition found = definition_for(objects, i, caller, site);
        const enum evidence evidence =
            is_answer(found) ? evidence_for(objects, i, caller, site->name) : RULED_OUT;
        if (evidence >= strongest) {
            best = found;
            strongest = evidence;
        }
    }
    return is_answer(best) ? best : definition_loaded(objects, site->name, 0);
}

struct definition call_site_definition(const struct objects *objects, int caller,
                                       const struct call_site *site)
{
    int importer = caller < 0 ? -1 : evident_importer(objects, caller, site);
    /* No other object could have better evidence, so none need be searched. */
    if (importer < 0 && caller >= 0 &&
        evidence_for(objects, caller, caller, site->name) == IS_CALLER_WITH_ADDRESS)
        importer = caller;
    return importer >= 0 ? definition_as_bound(objects, importer, site->name, site->was_bound)
                         : of_likeliest_importer(objects, caller, site);
}
