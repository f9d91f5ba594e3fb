/* A large output is often fresh from malloc. Merging would take its page faults one by one, with
   the threads fighting over the same page tables, just when the call has nothing left to overlap.
   So the pool has the pages made in bulk beforehand, while the operands go up. */
#ifndef SHUNTBLAS_OPENCL_PREFAULT_H
#define SHUNTBLAS_OPENCL_PREFAULT_H

#include "base/pool.h"
#include "matrix/view.h"

enum { MOST_STRETCHES = 16 };

struct prefault {
    struct view out;
    struct range rest; /* addresses */
    struct stretch {
        struct batch batch; /* first, so that a slice can find its stretch */
        const struct view *out;
        struct range addresses;
    } stretches[MOST_STRETCHES];
};

/* Plans nothing unless `out` is untouched. Only pages that the call will write are made. */
void prefault_begin(struct prefault *prefault, const struct view *out);

/* The next batch for the pool, if one is due. While staging, some threads are left to that. */
struct batch *prefault_next(struct prefault *prefault, bool is_staging);

/* The address up to which the pages are made. A merge beyond it would fight over them. */
int64_t prefault_reach(const struct prefault *prefault);

void prefault_await(const struct prefault *prefault);

#endif
