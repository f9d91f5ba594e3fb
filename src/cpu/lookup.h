/* Finds the definition of a name that the loader would have bound without us. */
#ifndef SHUNTBLAS_CPU_LOOKUP_H
#define SHUNTBLAS_CPU_LOOKUP_H

#include "cpu/call_site.h"

enum { DEFINER, ITS_BLAS, ITS_LAPACK, PROVIDER_OBJECTS };

/* A definition, and the objects in which related routines are to be sought. */
struct provider {
    void *function; /* NULL if none was found */
    struct object objects[PROVIDER_OBJECTS];
    void *thread_counter;    /* tells how many threads its BLAS would use; may be NULL */
    const char *caller_path; /* NULL if no object holds the call, or none was given */
    /* The caller was not linked to this definition, so its integers may have another width. */
    bool is_stand_in;
    /* Our dlclose is the program's, so we learn when the provider is unloaded. */
    bool sees_unloading;
};

/* For a call of one of our exported names. */
struct provider lookup_for_call(const struct call_site *site);

/* The definition that has `skipped` others before it in the order of loading. */
struct provider lookup_loaded(const char *name, int skipped);

/* In a library that dlopen returned, and its dependencies. */
struct provider lookup_in_handle(const char *name, const void *handle);

/* Whether any loaded object but shuntblas defines the name. */
bool lookup_is_defined(const char *name);

/* Our own entry point, if another object asks libblastrampoline's handle for that routine. Else
   NULL. */
void *lookup_for_julia(const char *name, const void *handle, const void *return_address);

#endif
