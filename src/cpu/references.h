/* The loader binds other objects' references to our entry points, and so omits two things that it
   would have done without us. These functions make up for them. */
#ifndef SHUNTBLAS_CPU_REFERENCES_H
#define SHUNTBLAS_CPU_REFERENCES_H

#include <stdbool.h>

/* Whether we export this name in place of a routine's, and not as a function of our own. */
bool references_is_routine(const char *name);

/* A weak reference to a routine that no library defines is null, and programs test for that. This
   treats the object of a handle and those that it needs. */
void references_clear_weak(const void *handle);

/* A library stays loaded while another object is bound to it, even one that does not name it as
   needed. The first of these precedes a dlclose, and the second follows it. */
void references_hold_providers(const void *handle);
void references_release_providers(int (*close_handle)(void *));

#endif
