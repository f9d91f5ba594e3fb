/* The table of LAPACK routines, in the order of routines.def. */
#ifndef SHUNTBLAS_LAPACK_ROUTINES_H
#define SHUNTBLAS_LAPACK_ROUTINES_H

#include "lapack/routine.h"

#define LAPACK_ROUTINE(name, ...) extern const struct lapack_routine name;
#include "lapack/routines.def"
#undef LAPACK_ROUTINE

enum {
#define LAPACK_ROUTINE(name, ...) index_of_##name,
#include "lapack/routines.def"
#undef LAPACK_ROUTINE
    LAPACK_ROUTINE_COUNT
};

extern const struct lapack_routine *const lapack_routines[LAPACK_ROUTINE_COUNT];

/* Its place in that table. */
int lapack_routine_index(const struct lapack_routine *routine);

/* Without the precision's letter. */
static inline const char *lapack_routine_name(const struct lapack_routine *routine,
                                              enum precision precision)
{
    return is_complex(precision) ? routine->complex_name : routine->real_name;
}

#endif
