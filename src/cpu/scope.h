/* The objects in which the loader looks for a name, in its order. */
#ifndef SHUNTBLAS_CPU_SCOPE_H
#define SHUNTBLAS_CPU_SCOPE_H

#include "cpu/objects.h"

/* Return true to end the search. */
typedef bool scope_test(const struct objects *objects, int index, bool is_global, void *context);

/* Searches as for a reference of object `from`: usually the global objects, and then those that
   came with each dlopen that needed it. Returns the object that ended the search, or -1. */
int scope_search(const struct objects *objects, int from, scope_test *test, void *context);

/* Searches as dlsym does in a handle: the object, and then its dependencies. */
int scope_search_handle(const struct objects *objects, int opened, scope_test *test, void *context);

bool scope_holds(const struct objects *objects, int from, int index);
bool scope_of_handle_holds(const struct objects *objects, int opened, int index);

#endif
