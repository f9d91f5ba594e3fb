/* Corrects the references that the loader has bound to our entry points, where that alone would
   change what a program does. */
#ifndef SHUNTBLAS_CPU_REFERENCES_H
#define SHUNTBLAS_CPU_REFERENCES_H

#include <stdbool.h>

/* Whether we export this name in place of a routine's, and not as a function of our own. */
bool references_is_routine(const char *name);

/* For the object of a handle and those that it needs: makes a weak reference null if no library
   defines its routine, and binds a tail call past us if we could not tell it from another's. */
void references_mend(const void *handle);

#endif
