/* The stage that tunes [lapack]. It times LU, and the other routines share what it finds. */
#ifndef SHUNTBLAS_TOOL_TUNE_FACTORING_H
#define SHUNTBLAS_TOOL_TUNE_FACTORING_H

#include "device/device.h"
#include "tool/tune/session.h"

void tune_factoring(struct session *session, enum precision precision,
                    enum shape_class shape_class);

struct shape_list factoring_shapes(const struct session *session, enum precision precision);

/* As shape_flops, but also for those shapes. */
double factoring_flops(const struct shape *shape);

/* In the worker: the seconds of one getrf, copies included, or 0 on failure. */
double factoring_time(struct device *device, const struct shape *shape);

/* In the worker: whether the kernels of every LAPACK routine build and pass their checks. */
bool factoring_kernels_work(struct device *device, enum precision precision);

#endif
