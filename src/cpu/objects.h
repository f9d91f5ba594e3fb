/* The objects that the dynamic loader has mapped. */
#ifndef SHUNTBLAS_CPU_OBJECTS_H
#define SHUNTBLAS_CPU_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct object {
    char *path; /* empty for the program itself */
    uintptr_t begin, end;
    bool from_start_up;
};

/* In the order of loading. */
struct objects {
    int count;
    struct object *list;
};

struct objects objects_list(void);
void objects_free(struct objects *objects);

/* For a callback of dl_iterate_phdr. The path is still the loader's. */
struct object object_of(const struct dl_phdr_info *info);

bool object_holds(const struct object *object, const void *address);

/* The index of the object that holds an address, or -1. */
int objects_find(const struct objects *objects, const void *address);

/* Its path is the loader's, and lasts while the object is loaded. It is NULL if there is none. */
struct object object_holding(const void *address);

/* A handle that keeps the object loaded until it is closed, or NULL if it is gone. */
void *object_open(const char *path);

/* What `name` means in a library and its dependencies, unless that is an entry point of this or
   another copy of shuntblas. */
void *foreign_symbol(void *handle, const char *name);

#endif
