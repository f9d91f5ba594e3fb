/* Reads calls and jumps in a loaded object's code, to learn who made a call when the return address
   does not say: a function that ends by jumping to dgemm_ leaves its own caller's address there. */
#ifndef SHUNTBLAS_CPU_MACHINE_CODE_H
#define SHUNTBLAS_CPU_MACHINE_CODE_H

#include "cpu/elf.h"

/* The function that the instruction before a return address in this object called, past any stub of
   the procedure linkage table. NULL if it called through a pointer. */
const void *code_called_before(const struct object *object, const void *return_address);

enum jumps { NEVER_JUMPS, MAY_JUMP, JUMPS };

/* Whether the object has a jump to a function whose address the loader stores in one of `slots`.
   Sets `is_used` for each slot that has one. Very large objects are not searched. */
enum jumps code_jumps_through(const struct object *object, int count, void *const *const *slots,
                              bool *is_used);

#endif
