/* Matrices to time calls on, as a program would have them: from malloc, and filled by one thread.
 */
#ifndef SHUNTBLAS_TOOL_WORKLOAD_H
#define SHUNTBLAS_TOOL_WORKLOAD_H

#include "matrix/call.h"

enum { SPOT_COUNT = 48 };

/* The most that the matrices of one call may take: half of what the machine or its cgroup allows.
 */
double workload_limit_bytes(void);

bool workload_has_room(const struct shape *shape);

/* Ends the process if there is none. */
void workload_require_room(const struct shape *shape);

/* Some call must have the shape. The matrices are kept for the next call of the same precision. */
struct call workload_call(const struct shape *shape);

/* Checks entries all over the output of a gemm or trsm from workload_call against the CPU's sums.
 */
struct spot_check {
    const struct call *call;
    double given[SPOT_COUNT];
};

/* Before the call runs. Its precision must be real. */
struct spot_check spot_check_begin(const struct call *call);

bool spot_check_passes(const struct spot_check *check);

#endif
