#include "cpu/resolve.h"

#include "base/log.h"
#include "cpu/loader.h"

struct candidate {
    void *function;
    struct cpu_library *library;
    const char *origin;
};

static struct candidate candidate_of(const struct provider *provider,
                                     const struct spelling *spelling, const char *origin)
{
    return (struct candidate){
        provider->function, provider->function ? cpu_library_of(provider, spelling) : NULL, origin};
}

static enum integer_width width_of(const struct candidate *candidate)
{
    return candidate->library ? candidate->library->width : WIDTH_UNKNOWN;
}

static bool fits(const struct candidate *candidate, enum integer_width wanted)
{
    const enum integer_width offered = width_of(candidate);
    return candidate->function &&
           (offered == wanted || offered == WIDTH_UNKNOWN || wanted == WIDTH_UNKNOWN);
}

/* MKL's dgemm and DGEMM are its dgemm_. Elsewhere those names may take other arguments, as in
   ACML, or have nothing to do with BLAS. */
static bool is_fortran_alias(const struct provider *provider, const struct routine_name *name)
{
    const struct object *const definer = &provider->objects[DEFINER];
    const void *const usual =
        object_definition(definer, name_spell(name->stem, name->spelling, false).text, NULL);
    return usual && (usual == provider->function ||
                     object_definition(definer, "MKL_Get_Max_Threads", NULL) ||
                     object_definition(definer, "mkl_serv_get_max_threads", NULL));
}

static struct candidate in_spelling(const char *symbol, const struct spelling *spelling,
                                    enum integer_width wanted)
{
    struct provider provider;
    for (int i = 0; (provider = lookup_loaded(symbol, i)).function; i++) {
        const struct candidate loaded = candidate_of(&provider, spelling, "already loaded");
        if (fits(&loaded, wanted))
            return loaded;
    }
    return (struct candidate){0};
}

static struct candidate in_defaults(const char *symbol, enum integer_width wanted)
{
    for (int i = 0; i < DEFAULT_LIBRARY_COUNT; i++) {
        const struct provider provider = lookup_in_handle(symbol, loader_default_library(i));
        const struct candidate found = candidate_of(&provider, routine_spellings, "the default");
        if (fits(&found, wanted))
            return found;
    }
    return (struct candidate){0};
}

/* A caller has no function of its own if it was linked to the link library, or if a weak reference
   found the name only because we export it. The same routine in another spelling will then do. */
static struct candidate stand_in(const char *symbol, const struct routine_name *name,
                                 enum integer_width wanted)
{
    struct candidate found = {0};
    if (!name->is_bare)
        found = in_spelling(symbol, name->spelling, wanted);
    if (!found.function && name->spelling == routine_spellings)
        found = in_defaults(symbol, wanted);
    for (int i = 0; i < SPELLING_COUNT && !found.function; i++) {
        const struct spelling *const spelling = &routine_spellings[i];
        found =
            in_spelling(name_spell(name->stem, spelling, name->is_cblas).text, spelling, wanted);
    }
    if (!found.function)
        found = in_defaults(name_spell(name->stem, routine_spellings, name->is_cblas).text, wanted);
    return found;
}

static void log_choice(const char *symbol, const char *caller, const struct candidate *choice)
{
    log_line(LOG_DEBUG, "%s from %s goes to %s (%s)", symbol,
             !caller   ? "generated code"
             : *caller ? caller
                       : "the program",
             choice->library ? choice->library->path : "an unknown library", choice->origin);
}

struct resolution resolve(const char *symbol, const void *return_address, bool can_convert,
                          earlier_binding *was_bound)
{
    const struct routine_name name = name_parse(symbol);
    const struct provider bound =
        lookup_for_call(&(struct call_site){symbol, return_address, was_bound});
    if (name.is_bare && bound.function && !bound.is_stand_in && !is_fortran_alias(&bound, &name))
        return (struct resolution){.function = (blas_function)bound.function};

    /* A caller with no BLAS of its own was compiled for the usual headers. */
    const enum integer_width usual = *name.spelling->suffix ? WIDTH_64 : WIDTH_32;
    struct candidate choice = candidate_of(&bound, name.spelling, "the caller's own");
    const enum integer_width wanted =
        bound.function && !bound.is_stand_in ? width_of(&choice) : usual;

    const void *const handle = loader_chosen_library();
    const struct provider named = handle ? lookup_in_handle(symbol, handle) : (struct provider){0};
    const struct candidate chosen = candidate_of(&named, name.spelling, "SHUNTBLAS_CPU_BLAS");
    if (fits(&chosen, wanted))
        choice = chosen;
    if (!fits(&choice, wanted))
        choice = stand_in(symbol, &name, wanted);
    if (!choice.function && can_convert)
        choice = stand_in(symbol, &name, WIDTH_UNKNOWN);
    if (choice.function)
        log_choice(symbol, bound.caller_path, &choice);
    return (struct resolution){
        .function = (blas_function)choice.function,
        .library = choice.library,
        .has_wide_integers = (wanted == WIDTH_UNKNOWN ? width_of(&choice) : wanted) == WIDTH_64,
        .needs_conversion = !fits(&choice, wanted)};
}
