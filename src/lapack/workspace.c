#include "lapack/workspace.h"

#include "cpu/lapack.h"
#include "lapack/arguments.h"
#include "lapack/routines.h"

#include <string.h>

bool workspace_is_enough(const struct lapack_call *call, int count, int strings, int work_at,
                         int64_t documented)
{
    void *arguments[MOST_FORTRAN_ARGUMENTS];
    memcpy(arguments, call->arguments, (size_t)count * sizeof *arguments);
    int64_t query = -1; /* the same at either width */
    arguments[work_at + 1] = &query;
    if (!cpu_lapack_call(call->library, call->precision,
                         lapack_routine_name(call->routine, call->precision), arguments, count,
                         strings))
        return false;
    const int64_t given = lapack_integer(call, work_at + 1);
    const double best = lapack_real(call, work_at);
    return lapack_integer(call, count - 1) == 0 && best >= 1 &&
           (given >= documented || (double)given >= best);
}
