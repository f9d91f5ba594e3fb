/* The values for which a device gives what LAPACK would. All others are left to the CPU library,
   which rescales them or has its own way with Inf and NaN. */
#ifndef SHUNTBLAS_LAPACK_SCREEN_H
#define SHUNTBLAS_LAPACK_SCREEN_H

#include "device/transfer.h"

/* For uploads. It catches Inf, NaN and magnitudes whose squares could overflow in a sum. Tiny
   elements pass, since kernel matrices are full of them, unless the device flushes subnormals. */
struct screen lapack_screen(const struct device *device, enum precision precision);

/* Whether some stored element is so large that underflow among the others cannot matter. A matrix
   of zeros has none. The search nearly always ends at the first element. */
bool lapack_has_ordinary_scale(struct view matrix);

#endif
