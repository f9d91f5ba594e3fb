/* The definitions of a name among the loaded objects, leaving out those of shuntblas itself. */
#ifndef SHUNTBLAS_CPU_DEFINITION_H
#define SHUNTBLAS_CPU_DEFINITION_H

#include "cpu/objects.h"

struct definition {
    void *function; /* NULL if there is none */
    int object;
    bool is_behind_link_library;
};

/* Whether an earlier call of the name from this object was sent to this function. */
typedef bool earlier_binding(const char *name, const struct object *caller, const void *function);

/* The one to which the loader would have bound an object's reference. `was_bound` may be NULL. */
struct definition definition_as_bound(const struct objects *objects, int importer, const char *name,
                                      earlier_binding *was_bound);

/* The one that has `skipped` others before it in the order of loading. */
struct definition definition_loaded(const struct objects *objects, const char *name, int skipped);

/* The one that dlsym would find in the handle of an object. */
struct definition definition_in_handle(const struct objects *objects, int opened, const char *name);

/* Whether the program's calls of a function of the C library come to us first. */
bool definition_is_interposed(const struct objects *objects, const char *name);

bool is_shuntblas(const struct object *object);
bool is_link_library(const struct object *object);

/* Julia's libblastrampoline, whose routines jump to those of the BLAS that is in use. */
bool is_blastrampoline(const struct object *object);

#endif
