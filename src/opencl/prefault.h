/* A large output is often fresh from malloc. Merging would take its page faults one by one, with
   the threads fighting over the same page tables, just when the call has nothing left to overlap.
   So the pool has the pages made in bulk beforehand, while the operands go up. */
#ifndef SHUNTBLAS_OPENCL_PREFAULT_H
#define SHUNTBLAS_OPENCL_PREFAULT_H

#include "base/pool.h"
#include "matrix/view.h"

enum { MOST_STRETCHES = 16 };

struct prefault {
    intptr_t next, end;
    struct stretch {
        struct batch batch; /* first, so that a slice can find its stretch */
        intptr_t begin, end;
    } stretches[MOST_STRETCHES];
};

/* Plans nothing unless `out` is untouched, and all of its pages are about to be written. */
void prefault_begin(struct prefault *prefault, const struct view *out);

/* The next batch for the pool, if one is due. */
struct batch *prefault_next(struct prefault *prefault);

void prefault_await(const struct prefault *prefault);

#endif
