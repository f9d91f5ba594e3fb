/* Runs call records on a CPU BLAS. */
#ifndef SHUNTBLAS_CPU_EXECUTE_H
#define SHUNTBLAS_CPU_EXECUTE_H

#include "cpu/library.h"
#include "matrix/arguments.h"

/* Whether the library has all that any part of such a call may need. */
bool cpu_can_finish(struct cpu_library *library, const struct call *call);

/* Calls a function of either integer width. Only a CBLAS function takes row-major arguments. */
void cpu_call(const struct routine_address *address, const struct arguments *arguments);

/* Computes one region of the output; see call_pieces. */
void cpu_execute(struct cpu_library *library, const struct call *call, struct region region);

#endif
