/* A large output is often fresh from malloc. Merging would take its page faults one by one, with
   the threads fighting over the same page tables, just when the call has nothing left to overlap.
   So the pool has the pages made in bulk beforehand, while the operands go up. */
#ifndef SHUNTBLAS_DEVICE_PREFAULT_H
#define SHUNTBLAS_DEVICE_PREFAULT_H

#include "base/pool.h"
#include "matrix/view.h"

enum { MOST_SPANS = 16 };

struct prefault {
    struct view out;
    struct range whole, rest; /* addresses */
    struct span {
        struct batch batch; /* first, so that a slice can find its span */
        const struct view *out;
        struct range addresses;
    } spans[MOST_SPANS];
};

/* Plans nothing unless `out` is untouched. Only pages that the call will write are made. */
void prefault_begin(struct prefault *prefault, const struct view *out);

/* The next batch for the pool, if one is due. While staging, some threads are left to that. */
struct batch *prefault_next(struct prefault *prefault, bool is_staging);

/* Whether pages up to the end of this part of the output are still to be made. A merge there would
   compete for the same page tables. */
bool prefault_is_ahead_of(const struct prefault *prefault, const struct view *part);

void prefault_await(const struct prefault *prefault);

#endif
