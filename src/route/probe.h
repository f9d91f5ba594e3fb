/* Times calls on scratch matrices. Every time is 0 on failure. */
#ifndef SHUNTBLAS_ROUTE_PROBE_H
#define SHUNTBLAS_ROUTE_PROBE_H

#include "opencl/device.h"

/* What is timed: a device, or else a CPU library. */
struct subject {
    struct device *device;
    struct cpu_library *library;
    enum precision precision;
};

struct scratch {
    char *inputs, *output;
    int64_t input_bytes, output_bytes; /* the most for one matrix */
};

bool scratch_open(struct scratch *scratch, int64_t input_bytes, int64_t output_bytes);

void scratch_close(const struct scratch *scratch);

bool scratch_holds(const struct scratch *scratch, const struct shape *shape);

/* A plain call of that shape. */
bool scratch_call(const struct scratch *scratch, const struct shape *shape, struct call *call);

/* The best of a few runs, since whatever else the machine does can only add time. */
double probe_shape(const struct subject *subject, const struct scratch *scratch,
                   const struct shape *shape, int runs);

/* On thin shapes the transposes matter, so this is the middle of three choices of them. */
double probe_typical_gemm(const struct subject *subject, const struct scratch *scratch,
                          const struct shape *shape, int runs);

#endif
