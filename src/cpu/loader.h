/* The libraries that we load ourselves. These functions wait for the loader's lock the first time,
   so they serve only callers that have no library of their own, or were given another. */
#ifndef SHUNTBLAS_CPU_LOADER_H
#define SHUNTBLAS_CPU_LOADER_H

enum { DEFAULT_LIBRARY_COUNT = 3 };

/* These return a handle, or NULL. */
const void *loader_chosen_library(void); /* of SHUNTBLAS_CPU_BLAS */
const void *loader_default_library(int index);

/* Keeps a loaded library for good. */
void loader_keep(const char *path);

#endif
