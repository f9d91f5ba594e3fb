/* Gets a device the best kernels that work on it. */
#ifndef SHUNTBLAS_OPENCL_PROGRAMS_H
#define SHUNTBLAS_OPENCL_PROGRAMS_H

#include "opencl/device.h"

/* Sets the device's program: the profile's if it builds and passes its self-check, else the default
   profile's. Returns the choice that it stands for, or NULL if neither works. */
const struct kernel_choice *programs_choose(struct device *device, enum precision precision,
                                            enum shape_class shape_class);

/* Builds a precision's kernels once more. Most drivers cache them, so this, and not the first
   build, is what later runs will pay. Returns the seconds that it took. */
double programs_time_rebuild(struct device *device, enum precision precision);

#endif
