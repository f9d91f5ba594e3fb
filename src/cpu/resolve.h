/* Chooses the CPU function for a call of one of our exported names. */
#ifndef SHUNTBLAS_CPU_RESOLVE_H
#define SHUNTBLAS_CPU_RESOLVE_H

#include "cpu/library.h"

struct resolution {
    blas_function function; /* NULL if there is none */
    /* NULL if it could not be examined, or if the function only shares its name with a routine. */
    struct cpu_library *library;
    bool has_wide_integers; /* the caller's */
    bool needs_conversion;  /* the function's integers have the other width */
};

/* The function is, in this order: that of SHUNTBLAS_CPU_BLAS, the one that the loader would have
   bound, or a stand-in from any loaded or default library. `can_convert` admits a stand-in whose
   integers have the other width. */
struct resolution resolve(const char *symbol, const void *return_address, bool can_convert,
                          earlier_binding *was_bound);

#endif
