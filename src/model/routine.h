/* One numbering for all routines. A shape's `routine` is one of level 3, or from ROUTINE_COUNT on a
   LAPACK routine, in the order of routines.def. */
#ifndef SHUNTBLAS_MODEL_ROUTINE_H
#define SHUNTBLAS_MODEL_ROUTINE_H

#include "matrix/call.h"

enum {
    LAST_BLAS_ROUTINE = ROUTINE_COUNT - 1,
#define LAPACK_ROUTINE(name, ...) number_of_##name,
#include "lapack/routines.def"
#undef LAPACK_ROUTINE
    ALL_ROUTINE_COUNT
};

static inline bool is_lapack(enum routine routine)
{
    return routine >= ROUTINE_COUNT;
}

/* Without the precision's letter: "gemm", "syevd" or "heevd". */
const char *routine_name(enum routine routine, enum precision precision);

struct lapack_routine;

enum routine routine_of_lapack(const struct lapack_routine *routine);

#endif
