/* Routing in auto mode: by the cost models, once starting the devices has become worth it. */
#ifndef SHUNTBLAS_ROUTE_AUTOMATIC_H
#define SHUNTBLAS_ROUTE_AUTOMATIC_H

#include "route/decision.h"

/* What other threads are doing. */
struct load {
    int cpu_calls;         /* large calls in the CPU BLAS */
    int device_calls;      /* on the devices or waiting for them */
    double device_seconds; /* that those will take */
};

/* Callers hold one lock. */
struct decision decide_automatically(const struct call *call, struct cpu_library *library,
                                     const struct load *load);

/* For benchmarks: does all the starting and measuring of a precision now, whatever it costs. */
void automatic_prepare(struct cpu_library *library, enum precision precision);

#endif
