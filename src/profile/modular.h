/* The shapes of the modular family's integer kernels. They follow from the device; the keys of the
   profile describe the FP64 kernel that stands behind them. */
#ifndef SHUNTBLAS_PROFILE_MODULAR_H
#define SHUNTBLAS_PROFILE_MODULAR_H

#include "matrix/precision.h"
#include "profile/traits.h"

enum { MODULI = 15, MODULAR_CELL = 128, MODULAR_MULTIPLY_GROUP = 128 };

static inline bool modular_has_tensor_cores(const struct traits *traits)
{
    return traits->identity.compute_capability >= 80;
}

/* The side of the square that one work-group multiplies. */
static inline int64_t modular_tile(const struct traits *traits)
{
    return modular_has_tensor_cores(traits) ? 128 : 64;
}

/* The work-items in a group of the other kernels. */
static inline int64_t modular_group(const struct traits *traits)
{
    return modular_has_tensor_cores(traits) ? 256 : MODULAR_MULTIPLY_GROUP;
}

/* Whether a device without FP64 can take products of doubles. */
static inline bool modular_can_replace_fp64(const struct traits *traits)
{
    return traits->arithmetic[SINGLE].is_ieee && traits->largest_group >= modular_group(traits);
}

#endif
