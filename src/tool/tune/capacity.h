/* Measures a device's peak rate, copy bandwidth and launch latency with kernels/peak.cl. */
#ifndef SHUNTBLAS_TOOL_TUNE_CAPACITY_H
#define SHUNTBLAS_TOOL_TUNE_CAPACITY_H

#include "device/device.h"
#include "tool/tune/trial.h"

bool capacity_measure(struct device *device, enum precision precision, struct capacity *capacity);

#endif
