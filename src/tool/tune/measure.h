/* Carries trials out on a device. Only the worker process does this. */
#ifndef SHUNTBLAS_TOOL_TUNE_MEASURE_H
#define SHUNTBLAS_TOOL_TUNE_MEASURE_H

#include "device/device.h"
#include "tool/tune/trial.h"

struct result measure_trial(struct device *device, const struct trial *trial);

#endif
