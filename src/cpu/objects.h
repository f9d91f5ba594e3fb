/* The objects that the dynamic loader has mapped.

   dlopen and dlsym wait for a lock that is held while constructors run, and a constructor may wait
   for a thread that calls BLAS. Nothing here takes that lock. */
#ifndef SHUNTBLAS_CPU_OBJECTS_H
#define SHUNTBLAS_CPU_OBJECTS_H

#include "cpu/elf.h"

#include <stdatomic.h>

/* In the order of loading, which begins with the program. */
struct objects {
    int count;
    struct object *list;
    int own; /* the one that holds this code */
};

/* No object is unloaded while `inspect` runs, so it must be brief and wait for nothing. It is not
   called if memory is short. */
void objects_inspect(void (*inspect)(const struct objects *objects, void *context), void *context);

/* The index of the object that holds an address, or -1. */
int objects_find(const struct objects *objects, const void *address);

/* The index of the object with this record of the loader's, or -1. The record is not read. */
int objects_find_map(const struct objects *objects, const void *map);

/* These bracket each dlclose. */
void objects_begin_closing(void);
void objects_end_closing(void);

/* Changes whenever an object may have been unloaded. It is never 0. */
extern _Atomic uint64_t objects_generation __attribute__((visibility("hidden")));

/* The generation for which what is found from now on holds: 0 while a dlclose is under way. */
uint64_t objects_settled_generation(void);

#endif
