/* Picks who works on a call, and for what share, from the cost models alone. */
#ifndef SHUNTBLAS_ROUTE_LINEUP_H
#define SHUNTBLAS_ROUTE_LINEUP_H

#include "route/cost.h"
#include "stream/engine.h"

struct lineup {
    double shares[MOST_DEVICES]; /* by the device's place in the fleet; 0 leaves it out */
    bool cpu_helps;
    double seconds; /* infinite if there is no device */
};

/* `devices` has MOST_DEVICES entries, NULL for those that cannot take the call. */

/* Every device, in proportion to its speed. */
struct lineup lineup_of_all(const struct call *call, const struct cost_model *const *devices);

/* The fastest lineup with at least one device. */
struct lineup lineup_fastest(const struct call *call, const struct cost_model *const *devices,
                             const struct cost_model *cpu);

#endif
