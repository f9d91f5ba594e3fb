/* The devices that this process uses. */
#ifndef SHUNTBLAS_ROUTE_FLEET_H
#define SHUNTBLAS_ROUTE_FLEET_H

#include "opencl/device.h"
#include "route/decision.h"

struct fleet {
    int count;
    struct device *devices[MOST_DEVICES];
    const char *problem;                 /* why there are none */
    _Atomic int64_t calls[MOST_DEVICES]; /* in which each device finished some work */
    double opening_seconds; /* what starting the drivers and making the contexts took */
};

/* Starts the drivers on the first call, which others wait for. */
struct fleet *fleet_open(void);

/* NULL until it is open. */
struct fleet *fleet_if_open(void);

/* Held around every use of the devices. */
void fleet_lock(void);
void fleet_unlock(void);

/* Opens the fleet and builds a precision's kernels, on CPU devices only if `also_cpus`. Returns at
   once if that is done, and waits if it is under way. */
void fleet_warm_up(enum precision precision, bool also_cpus);

void fleet_warm_up_in_background(enum precision precision);

/* Marks the devices that can take a call. Returns `if_any`, or else why none can. */
enum reason fleet_takers(const struct call *call, bool also_cpus, enum reason if_any,
                         bool takes[MOST_DEVICES]);

/* Waits for its turn at the devices, and finishes the call. */
enum outcome fleet_run(const struct call *call, const struct lineup *lineup,
                       struct cpu_library *cpu);

/* For the child of a fork. A driver that was started before it is of no use there. */
void fleet_forget(void);

#endif
