#include "model/routine.h"

#include "lapack/routines.h"

const char *routine_name(enum routine routine, enum precision precision)
{
    return is_lapack(routine)
               ? lapack_routine_name(lapack_routines[routine - ROUTINE_COUNT], precision)
               : routine_names[routine];
}

enum routine routine_of_lapack(const struct lapack_routine *routine)
{
    return (enum routine)(ROUTINE_COUNT + lapack_routine_index(routine));
}
