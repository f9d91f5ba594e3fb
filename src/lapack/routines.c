#include "lapack/routines.h"

const struct lapack_routine *const lapack_routines[LAPACK_ROUTINE_COUNT] = {
#define LAPACK_ROUTINE(name, ...) &(name),
#include "lapack/routines.def"
#undef LAPACK_ROUTINE
};

int lapack_routine_index(const struct lapack_routine *routine)
{
    int index = 0;
    while (lapack_routines[index] != routine)
        index++;
    return index;
}
