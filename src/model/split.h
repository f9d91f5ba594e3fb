/* Picks who works on a call, and for what share, from the rates alone. */
#ifndef SHUNTBLAS_MODEL_SPLIT_H
#define SHUNTBLAS_MODEL_SPLIT_H

#include "device/device_set.h"
#include "model/cost.h"

struct split {
    double shares[MOST_DEVICES]; /* by the device's place in the set; 0 leaves it out */
    bool cpu_helps;              /* with what is left of 1 */
    double seconds;
};

/* A set of devices, with a bit for each place. */
typedef unsigned device_mask;

/* For these, `rates` has an entry for each place, and `devices` must not be empty. A LAPACK call
   always goes whole to the fastest device. */

/* Every device, in proportion to its speed. */
struct split split_among_all(const struct work *work, const struct device_rates *rates,
                             device_mask devices);

/* The fastest split with at least one device. The CPU never helps if `cpu` is NULL. */
struct split split_fastest(const struct work *work, const struct device_rates *rates,
                           device_mask devices, const struct cpu_rates *cpu);

/* Whether a split promises enough to be chosen over the CPU alone. */
bool split_wins(const struct split *split, double cpu_seconds);

#endif
