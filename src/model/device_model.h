/* The rates of this process's devices in one precision. They can be read from the cache without a
   server, which is how a program learns whether starting one would pay. */
#ifndef SHUNTBLAS_MODEL_DEVICE_MODEL_H
#define SHUNTBLAS_MODEL_DEVICE_MODEL_H

#include "model/split.h"

struct device_model {
    bool is_measured; /* if not, it is the built-in model, of one fast GPU */
    bool has_device;
    bool is_built[SUBJECT_COUNT]; /* so that the driver's cache holds the kernels */
    device_mask usable;           /* the devices that have rates */
    uint64_t fingerprint;         /* of the devices, drivers and profiles that were measured */
    double start_seconds;         /* of a server, without building */
    struct device_rates rates[MOST_DEVICES];
};

/* Which devices count. Only gpu mode uses OpenCL devices of CPU type. */
enum device_scope { GPUS_ONLY, ANY_DEVICE };

bool device_is_in_scope(const struct device *device, enum device_scope scope);

/* What the cache holds for auto mode, or else the built-in model. */
struct device_model device_model_load(enum precision precision);

/* Waits for a server and prepares a topic's kernels. Measures the devices if asked to, or if the
   cache does not hold these very ones, and stores what is new. */
struct device_model device_model_complete(int topic, enum device_scope scope, bool measures_anew);

/* The seconds of a call on the model's devices, or on the built-in one if it has none. */
double device_model_best_case(const struct device_model *model, const struct work *work);

/* Whether auto mode has no device to use. Waits for a server unless the cache tells. */
bool device_model_lacks_gpu(void);

#endif
