/* Compilers for GPUs have bugs, so kernels must give exact results before they are trusted. */
#ifndef SHUNTBLAS_OPENCL_SELF_CHECK_H
#define SHUNTBLAS_OPENCL_SELF_CHECK_H

#include "opencl/device.h"

enum verdict { CHECK_RIGHT, CHECK_WRONG, CHECK_NOT_RUN /* see the device's fault */ };

/* Runs every kernel of the device's current program on small integers, at sizes off its tiles. */
enum verdict self_check(struct device *device, const struct kernel_choice *kernel);

#endif
