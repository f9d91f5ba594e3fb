#include "model/routine.h"

#include "lapack/routines.h"

const char *routine_name(enum routine routine, enum precision precision)
{
    static const char *const lapack_names[][2] = {
#define LAPACK_ROUTINE(name, real_stem, complex_stem, ...) {#real_stem, #complex_stem},
#include "lapack/routines.def"
#undef LAPACK_ROUTINE
    };
    return is_lapack(routine) ? lapack_names[routine - ROUTINE_COUNT][is_complex(precision)]
                              : routine_names[routine];
}

enum routine routine_of_lapack(const struct lapack_routine *routine)
{
    return (enum routine)(ROUTINE_COUNT + lapack_routine_index(routine));
}
