/* The workspace of drivers whose least lwork differs from one CPU library to another. */
#ifndef SHUNTBLAS_LAPACK_WORKSPACE_H
#define SHUNTBLAS_LAPACK_WORKSPACE_H

#include "lapack/routine.h"

/* Puts the call to the caller's library as a query, which leaves that library's own best sizes in
   the work arrays, and 0 in info. Returns whether lwork, which follows the work array at `work_at`,
   is sure to be enough: that best size, or `documented`. The other arguments must be valid, and
   there are `count` in all, and `strings` strings among them. */
bool workspace_is_enough(const struct lapack_call *call, int count, int strings, int work_at,
                         int64_t documented);

#endif
