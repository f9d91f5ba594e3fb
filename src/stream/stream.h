/* Runs a level-3 call from the program's memory. It is shared among devices and the CPU, and gets
   finished whatever the devices do. Kernels are prepared on first need. */
#ifndef SHUNTBLAS_STREAM_STREAM_H
#define SHUNTBLAS_STREAM_STREAM_H

#include "cpu/library.h"
#include "device/device_set.h"

struct work_shares {
    int count;
    struct device *devices[MOST_DEVICES];
    double shares[MOST_DEVICES]; /* of the work; the CPU takes what is left of 1 */
    /* Also finishes what a device could not. Where it is NULL, that part stays undone. */
    struct cpu_library *cpu;
};

/* Whether the device is still in use, and has kernels and exact enough arithmetic for such a call.
 */
bool stream_takes(const struct device *device, const struct call *call);

/* Returns the worst outcome among the devices. */
enum outcome stream_run(const struct call *call, const struct work_shares *work);

/* Runs a call on one device, with no CPU behind it: for checks and measurements. */
enum outcome stream_run_alone(const struct call *call, struct device *device);

#endif
