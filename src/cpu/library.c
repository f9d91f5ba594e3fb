#include "cpu/library.h"

#include "base/arithmetic.h"
#include "cpu/loader.h"
#include "cpu/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(struct cpu_library *) libraries;

blas_function cpu_library_function(const struct cpu_library *library, const char *stem)
{
    const struct symbol_name name = name_spell(stem, library->spelling, false);
    void *function = NULL;
    for (int i = 0; i < PROVIDER_OBJECTS && !function; i++)
        function = object_definition(&library->objects[i], name.text, NULL);
    return (blas_function)function;
}

static struct routine_address find_routine(const struct cpu_library *library, const char *stem)
{
    for (int i = 0; i < PROVIDER_OBJECTS; i++)
        for (int is_cblas = 0; is_cblas < 2; is_cblas++) {
            void *const function = object_definition(
                &library->objects[i], name_spell(stem, library->spelling, is_cblas).text, NULL);
            if (function)
                return (struct routine_address){(blas_function)function, is_cblas};
        }
    return (struct routine_address){0};
}

static enum integer_width find_width(const struct cpu_library *library)
{
    if (*library->spelling->suffix)
        return WIDTH_64;
    const struct object *const definer = &library->objects[DEFINER];
    void *const version =
        object_definition(definer, name_spell("ilaver", library->spelling, false).text, NULL);
    const struct routine_address dot = find_routine(library, "ddot");
    if (version && !object_holds(definer, (const void *)dot.function))
        return width_by_version(version);
    return dot.function ? width_by_dot((void *)dot.function, dot.is_cblas) : WIDTH_UNKNOWN;
}

static void examine(struct cpu_library *library)
{
    const char *const path = library->objects[DEFINER].path;
    /* The file itself, since libblas.so.3 is a link that users turn from one BLAS to another. */
    library->path = realpath(path, NULL);
    if (!library->path)
        library->path = strdup(path);
    library->width = find_width(library);
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++) {
            const char *const names[] = {routine_names[routine],
                                         routine == GEMMT ? "gemmtr" : NULL};
            struct routine_address *const address = &library->routines[precision][routine];
            for (int i = 0; i < COUNT_OF(names) && names[i] && !address->function; i++) {
                char stem[16];
                snprintf(stem, sizeof stem, "%c%s", precision_letter(precision), names[i]);
                *address = find_routine(library, stem);
            }
        }
}

static bool is_in_same_place(const struct cpu_library *a, const struct cpu_library *b)
{
    return a->spelling == b->spelling && memcmp(a->objects, b->objects, sizeof a->objects) == 0;
}

/* Another library may have been loaded in the place of one that was closed. */
static bool is_unchanged(const struct cpu_library *a, const struct cpu_library *b)
{
    bool is_same = is_in_same_place(a, b) && a->width == b->width &&
                   a->count_threads == b->count_threads && strcmp(a->path, b->path) == 0;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++)
            is_same &= a->routines[precision][routine].function ==
                       b->routines[precision][routine].function;
    return is_same;
}

/* Records are never freed, so that no call needs a lock to use one. A library that is examined
   again gets its old record back, and a race only lists it twice. */
static struct cpu_library *record_of(struct cpu_library *examined)
{
    struct cpu_library *library = libraries;
    while (library && !is_unchanged(library, examined))
        library = library->next;
    if (!library && (library = malloc(sizeof *library))) {
        memcpy(library, examined, sizeof *library);
        library->next = libraries;
        while (!atomic_compare_exchange_weak(&libraries, &library->next, library))
            continue;
        return library;
    }
    free(examined->path);
    return library;
}

struct cpu_library *cpu_library_of(const struct provider *provider, const struct spelling *spelling)
{
    const uint64_t generation = objects_settled_generation();
    struct cpu_library sought = {.spelling = spelling,
                                 .count_threads = (int (*)(void))provider->thread_counter};
    memcpy(sought.objects, provider->objects, sizeof sought.objects);
    for (struct cpu_library *library = libraries; library && generation; library = library->next)
        if (library->generation == generation && is_in_same_place(library, &sought))
            return library;

    if (!provider->sees_unloading)
        loader_keep(provider->objects[DEFINER].path);
    examine(&sought);
    struct cpu_library *const library = sought.path ? record_of(&sought) : NULL;
    if (library)
        library->generation = generation;
    return library;
}

int cpu_library_threads(const struct cpu_library *library)
{
    return library->count_threads ? (int)larger(library->count_threads(), 1) : 1;
}

const struct routine_address *cpu_library_routine(const struct cpu_library *library,
                                                  enum precision precision, enum routine routine)
{
    const struct routine_address *const address = &library->routines[precision][routine];
    return address->function ? address : NULL;
}
