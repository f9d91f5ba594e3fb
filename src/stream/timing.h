/* Times parts of a call on a device, with the data already there. */
#ifndef SHUNTBLAS_STREAM_TIMING_H
#define SHUNTBLAS_STREAM_TIMING_H

#include "device/device.h"
#include "stream/step.h"

/* Runs a gemm whole, in as few and as large steps as memory allows, and then `repeats` times with
   only the steps of one kind. Returns the median of those in seconds, or 0 on failure. */
double time_steps(struct device *device, const struct call *call, enum step_kind kind, int repeats);

#endif
