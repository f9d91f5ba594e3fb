/* Runs call records on a CPU BLAS. */
#ifndef SHUNTBLAS_CPU_EXECUTE_H
#define SHUNTBLAS_CPU_EXECUTE_H

#include "cpu/library.h"

/* Whether the library has all that any part of such a call may need. */
bool cpu_can_finish(struct cpu_library *library, const struct call *call);

/* Computes one region of the output; see call_pieces. */
void cpu_execute(struct cpu_library *library, const struct call *call, struct region region);

#endif
