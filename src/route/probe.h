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

/* The most that a probe should ask of this machine's memory. */
int64_t scratch_limit(void);

bool scratch_open(struct scratch *scratch, int64_t input_bytes, int64_t output_bytes);

/* For the imitation of a call. */
bool scratch_open_like(struct scratch *scratch, const struct call *call);

void scratch_close(const struct scratch *scratch);

bool scratch_holds(const struct scratch *scratch, const struct shape *shape);

/* A plain call of that shape. */
bool scratch_call(const struct scratch *scratch, const struct shape *shape, struct call *call);

/* A call with the sizes and flags of another, which it leaves alone. */
struct call scratch_imitation(const struct scratch *scratch, const struct call *original);

/* The best of a few runs, since whatever else the machine does can only add time. */
double probe_call(const struct subject *subject, const struct call *call, int runs);
double probe_shape(const struct subject *subject, const struct scratch *scratch,
                   const struct shape *shape, int runs);

/* On thin shapes the transposes matter, so this is the middle of three choices of them. */
double probe_typical_gemm(const struct subject *subject, const struct scratch *scratch,
                          const struct shape *shape);

#endif
