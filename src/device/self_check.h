/* Compilers for GPUs have bugs, so kernels must give exact results before they are trusted. */
#ifndef SHUNTBLAS_DEVICE_SELF_CHECK_H
#define SHUNTBLAS_DEVICE_SELF_CHECK_H

#include "device/programs.h"

/* Runs every level-3 kernel at sizes off its tiles: on small integers, and on numbers that need
   every bit of the mantissa. Returns OUTCOME_DECLINED for a wrong result. */
enum outcome self_check(struct device *device, const struct product_kernels *kernels);

#endif
