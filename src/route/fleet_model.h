/* The cost models of the fleet's devices in one precision. They can be read from the cache without
   starting a driver, which is how a program learns whether starting one would pay. Callers hold
   one lock. */
#ifndef SHUNTBLAS_ROUTE_FLEET_MODEL_H
#define SHUNTBLAS_ROUTE_FLEET_MODEL_H

#include "route/calibrate.h"

struct fleet_model {
    bool is_known; /* if not, there is one device, as good as any that we know of */
    bool is_refined;
    uint64_t fingerprint; /* of the devices, drivers and profiles that were measured */
    double opening_seconds, building_seconds;
    int count;
    bool is_usable[MOST_DEVICES];
    struct cost_model devices[MOST_DEVICES];
};

/* `also_cpus` is as for fleet_warm_up. */
const struct fleet_model *fleet_model_for(enum precision precision, bool also_cpus);

/* Warms the fleet up, and measures it unless the cached model is of these very devices. `keep` is
   false if other calls may disturb the timing. */
const struct fleet_model *fleet_model_confirm(enum precision precision, bool also_cpus, bool keep);

/* For auto mode, after fleet_model_confirm. Needs the machine to itself. */
void fleet_model_refine(enum precision precision);

/* Lists the models of the devices that are marked in `takes`, for a lineup. Returns how many. */
int fleet_model_devices(const struct fleet_model *model, const bool takes[MOST_DEVICES],
                        const struct cost_model *devices[MOST_DEVICES]);

#endif
