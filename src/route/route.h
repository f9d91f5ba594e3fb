/* Decides where a call goes. It is either taken and finished, or left for the entry point to
   forward with its arguments untouched. Every entry point has this form:

       if (route_skips_blas(...)) {
           forward the call;
       } else if (!route_blas(..., &routed)) {
           forward the call;
           route_forwarded(&routed);
       }

   No lock or flag is held while a call is forwarded, so it may call back in, or never return. */
#ifndef SHUNTBLAS_ROUTE_ROUTE_H
#define SHUNTBLAS_ROUTE_ROUTE_H

#include "matrix/arguments.h"
#include "model/cost.h"
#include "route/mode.h"
#include "route/record.h"

struct cpu_library;
struct cpu_model;

/* What the router remembers of a call while the entry point forwards it. It needs no initial
   value. */
struct routed_call {
    bool is_open; /* whether route_forwarded has anything to do */
    struct call_report report;
    /* If its time can teach the CPU's model something: */
    struct cpu_model *learner;
    struct work work;
    nanoseconds forwarded_at;
    unsigned foreign_events;
};

/* Whether a call can be forwarded without telling the router. m x n x k must be at least its number
   of multiply-adds. The low halves of 64-bit sizes will do, since forwarding is always right. */
static inline bool route_skips_blas(enum routine routine, enum precision precision, uint32_t m,
                                    uint32_t n, uint32_t k)
{
    const uint64_t below = atomic_load_explicit(&mode_shortcut_below, memory_order_relaxed);
    return __builtin_expect(shape_weight(&(struct shape){routine, precision, m, n, k}) < below, 1);
}

/* Likewise for a LAPACK call on an m x n matrix, with k right-hand sides or reflectors, or 0. Any
   of the three may be overstated. */
static inline bool route_skips_lapack(enum precision precision, uint32_t m, uint32_t n, uint32_t k)
{
    const uint32_t shorter = m < n ? m : n;
    return route_skips_blas(GEMM, precision, m, n, shorter > k ? shorter : k);
}

/* These return whether the call was taken and finished. The library is the caller's own, and may be
   NULL if it could not be examined; a LAPACK call's arguments are then not read. */
bool route_blas(const struct arguments *arguments, struct cpu_library *library, bool is_cblas,
                struct routed_call *routed);
bool route_lapack(const struct lapack_call *call, struct routed_call *routed);

/* Must follow the forwarding of a call that was not taken. */
void route_forwarded(const struct routed_call *routed);

/* For benchmarks: starts and measures all that auto mode needs for a routine now, whatever it
   costs, and replaces what the cache holds. */
void route_prepare(struct cpu_library *library, enum routine routine, enum precision precision);

#endif
