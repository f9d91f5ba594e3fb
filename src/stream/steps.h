/* Turns the steps of a plan into a job on a device. */
#ifndef SHUNTBLAS_STREAM_STEPS_H
#define SHUNTBLAS_STREAM_STEPS_H

#include "device/product.h"
#include "stream/plan.h"

/* A set of kinds of step has a bit for each. */
#define ALL_STEPS (~0U)

struct stream_job {
    struct device *device;
    const struct product_kernels *kernels;
    struct plan plan;
    struct device_matrix slots[SLOT_COUNT];
    bool streams_output;
    struct device_matrix alarms; /* of trsm, one for each output slot: see struct block_solve */
};

static inline bool stream_flushes_subnormals(const struct device *device, enum precision precision)
{
    return !device_traits(device)->arithmetic[real_precision(precision)].has_subnormals;
}

/* Gets the kernels for a shape ready, and gives the limits for its plan. Returns false if none
 * work. */
bool stream_job_prepare(struct stream_job *job, struct device *device, const struct shape *shape,
                        struct limits *limits);

/* Whether a plan made now would get less memory than the job's has. */
bool stream_has_lower_limits(const struct stream_job *job);

/* Once the plan is made: begins the device's job, which the caller ends. */
void stream_job_begin(struct stream_job *job);

/* Queues the plan's steps of some kinds. */
void stream_job_queue(const struct stream_job *job, unsigned kinds);

#endif
