/* Steps of a factorisation on the caller's own arrays: level 3 streamed through a device, and the
   CPU library's LAPACK. Each is finished whatever the device does. */
#ifndef SHUNTBLAS_LAPACK_HOST_H
#define SHUNTBLAS_LAPACK_HOST_H

#include "lapack/system.h"

struct host {
    struct device *device;
    const struct lapack_call *call;
    enum outcome setback; /* the worst outcome that the CPU has made good */
};

/* Whether the CPU library has all that the steps of this system need. */
bool host_can_finish(const struct system *system);

/* A part of a matrix as a matrix of its own, with its own diagonal. */
struct view host_block(struct view matrix, int64_t row, int64_t col, int64_t rows, int64_t cols);

/* c -= a b */
void host_subtract_product(struct host *host, struct view a, struct view b, struct view c);

/* The stored triangle of c -= a a' if it is the lower one, and c -= a' a otherwise. */
void host_subtract_square(struct host *host, struct view a, struct view c);

void host_substitute(struct host *host, enum side side, struct substitution step, struct view t,
                     struct view b);

/* Applies a system's interchanges to `b`, in order or `backward`. */
void host_interchange(const struct system *system, struct view b, bool backward);

/* Has the CPU library factor the system's matrix. Returns its info. */
int64_t host_factor(const struct system *system);

#endif
