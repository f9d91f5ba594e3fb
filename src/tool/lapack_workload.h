/* The arguments of a typical call of a LAPACK routine, to time it or to estimate its cost. */
#ifndef SHUNTBLAS_TOOL_LAPACK_WORKLOAD_H
#define SHUNTBLAS_TOOL_LAPACK_WORKLOAD_H

#include "lapack/routine.h"

enum { MOST_LAPACK_ARGUMENTS = 24 };

/* It points into itself, and so must stay in place. */
struct lapack_workload {
    struct lapack_call call;
    struct shape shape;
    int count;
    void *arguments[MOST_LAPACK_ARGUMENTS];
    struct lapack_argument {
        int64_t scalar;
        void *array, *original; /* `original` is for a matrix that the routine overwrites */
        size_t bytes;
    } storage[MOST_LAPACK_ARGUMENTS];
};

/* NULL if the shape's routine has such a call, and otherwise the rule that the shape breaks. The
   matrix is m x n, and k counts the right-hand sides or reflectors of a routine that has any. */
const char *lapack_workload_objection(const struct shape *shape);

/* For a shape with no objection. With no library the call has no matrices, and can only be
   described. Ends the process if memory is short. */
void lapack_workload_open(struct lapack_workload *workload, const struct shape *shape,
                          struct cpu_library *library);

/* Gives the matrices their first values again. */
void lapack_workload_reset(const struct lapack_workload *workload);

/* Runs the call on the library's own routine. */
void lapack_workload_forward(const struct lapack_workload *workload);

void lapack_workload_close(const struct lapack_workload *workload);

#endif
