/* Measures rates on scratch matrices. Each is the best of a few short runs, since whatever else the
   machine does can only add time. */
#ifndef SHUNTBLAS_MODEL_CALIBRATE_H
#define SHUNTBLAS_MODEL_CALIBRATE_H

#include "cpu/library.h"
#include "device/device.h"
#include "model/cost.h"

/* The operations per second of a square product, or 0 on failure. */
double calibrate_cpu(struct cpu_library *library, enum precision precision, int64_t edge, int runs);

/* For a prepared device, under device_set_lock. Returns whether all rates could be measured. */
bool calibrate_device(struct device *device, enum precision precision, struct device_rates *rates);

#endif
