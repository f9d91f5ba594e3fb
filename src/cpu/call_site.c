#include "cpu/call_site.h"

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

static enum evidence evidence_for(const struct objects *objects, int candidate, int caller,
                                  const char *name)
{
    const struct object *const object = &objects->list[candidate];
    if (is_blastrampoline(object))
        return IS_BLASTRAMPOLINE;
    const struct import import = object_import(object, name);
    /* A slot that leads into its own object is not bound to us, or not yet. */
    const bool is_bound = import.slot && !object_holds(object, *import.slot);
    const enum jumps jumps = is_bound ? code_jumps_through(object, import.slot) : NEVER_JUMPS;
    if (candidate == caller)
        return jumps != NEVER_JUMPS || import.address_slot ? IS_CALLER_WITH_ADDRESS
               : object_import(object, "dlsym").slot       ? IS_CALLER_WITH_DLSYM
                                                           : IS_CALLER;
    if (jumps == JUMPS)
        return caller >= 0 && scope_holds(objects, caller, candidate)
                   ? HAS_TAIL_CALL_IN_CALLERS_SCOPE
                   : HAS_TAIL_CALL;
    return !is_bound                                  ? RULED_OUT
           : import.address_slot || jumps == MAY_JUMP ? HANDS_OUT_ADDRESS
                                                      : IMPORTS_NAME;
}

/* For a call through a pointer, or from generated code. Of equally likely importers the newest is
 * taken. */
static struct definition of_likeliest_importer(const struct objects *objects, int caller,
                                               const struct call_site *site)
{
    struct definition best = definition_loaded(objects, site->name, 0);
    const bool has_rivals = definition_loaded(objects, site->name, 1).function;
    enum evidence strongest = IMPORTS_NAME;
    for (int i = 0; i < objects->count; i++) {
        if (i == objects->own || (!has_rivals && i != caller))
            continue;
        const enum evidence evidence =
            has_rivals ? evidence_for(objects, i, caller, site->name) : IS_CALLER;
        if (evidence < strongest)
            continue;
        const struct definition found =
            evidence == IS_BLASTRAMPOLINE
                ? definition_in_handle(objects, i, site->name)
                : definition_as_bound(objects, i, site->name, site->was_bound);
        if (found.function || found.is_behind_link_library) {
            best = found;
            strongest = evidence;
        }
    }
    return best;
}

struct definition call_site_definition(const struct objects *objects, int caller,
                                       const struct call_site *site)
{
    const int importer = caller < 0 ? -1 : evident_importer(objects, caller, site);
    return importer >= 0 ? definition_as_bound(objects, importer, site->name, site->was_bound)
                         : of_likeliest_importer(objects, caller, site);
}
