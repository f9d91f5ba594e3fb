/* What the LAPACK entry points share. lapack.awk writes them from lapack/routines.def. */
#ifndef SHUNTBLAS_ABI_LAPACK_H
#define SHUNTBLAS_ABI_LAPACK_H

#include "abi/bare_names.h"
#include "abi/entry.h"
#include "lapack/routines.h"

/* One routine in one precision. */
struct lapack_signature {
    const struct lapack_routine *routine;
    enum precision precision;
    int word_count; /* the arguments, and the lengths of strings that may follow them */
    int m, n, k;    /* where the sizes are among them */
};

/* Finishes the call, on a device or in the caller's own library. The lengths of strings may be
   garbage, as C callers often leave them out, so they are only passed on. */
void lapack_enter(const struct lapack_signature *signature, const char *symbol, const void *caller,
                  void *const *words);

#endif
