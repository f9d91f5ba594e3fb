/* Large blocks of host memory. Fresh pages cost more than a transfer, so a block that is given back
   waits a second for the next call before it returns to the system. */
#ifndef SHUNTBLAS_LAPACK_SCRATCH_H
#define SHUNTBLAS_LAPACK_SCRATCH_H

#include <stdint.h>

struct scratch;

/* NULL if memory is short, or if the block would take over a quarter of the machine's. */
struct scratch *scratch_take(int64_t bytes);

char *scratch_bytes(struct scratch *scratch);

void scratch_give_back(struct scratch *scratch);

#endif
