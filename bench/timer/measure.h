/* Times repeated calls and checks their results. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "backend.h"

typedef struct {
    bool fresh_output; /* each call writes to memory that was never touched */
    int least_calls;
    double budget;  /* seconds to spend on calls after the first */
    double give_up; /* make no second call if the first takes longer than this */
} measure_plan;

typedef struct {
    double seconds, kernel_seconds; /* medians */
    double error;                   /* as a fraction of its bound */
    int calls;
    int warm_device_calls; /* calls after the first that shuntblas finished on a device */
} measurement;

measurement measure(const backend *with, blas_call call, const measure_plan *plan);

#endif
