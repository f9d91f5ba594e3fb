/* Overlaps uploads, kernels and downloads. Each kind runs in order on a queue of its own, and an
   operation waits for those before it that touch its slots. Kernels and downloads wait on the
   device, by events. But nothing is merged until all that it comes from is seen to have ended well,
   so no error, however late, can spoil it. */
#ifndef SHUNTBLAS_OPENCL_PIPELINE_H
#define SHUNTBLAS_OPENCL_PIPELINE_H

#include "opencl/conveyor.h"
#include "opencl/driver_thread.h"
#include "opencl/prefault.h"
#include "profile/profile.h"
#include "stream/engine.h"

enum { LOOK_AHEAD = 64, MOST_ARGUMENTS = 23 /* of the direct kernel */ };

enum lane { LANE_UP, LANE_DOWN, LANE_KERNELS, LANE_COUNT };

struct launch {
    cl_kernel kernel;
    size_t global[2], local[2];
    cl_uint argument_count;
    struct argument {
        size_t size;
        cl_double2 value; /* the largest type that is passed */
    } arguments[MOST_ARGUMENTS];
};

struct operation {
    int64_t order;
    int64_t needs[LANE_COUNT]; /* how many operations of each lane come first */
    cl_event event;            /* of a launch */
    union {
        struct transfer transfer;
        struct launch launch;
    };
};

struct pipeline {
    struct driver_thread *thread;
    struct fault *fault;
    cl_command_queue queues[LANE_COUNT];
    struct gate gate;
    struct prefault prefault;
    struct conveyor conveyors[2]; /* by LANE_UP and LANE_DOWN */
    struct operation operations[LANE_COUNT][LOOK_AHEAD];
    int64_t added[LANE_COUNT];
    int64_t launches_started, launches_ended;
    int64_t last_use[SLOT_COUNT][LANE_COUNT];
    nanoseconds last_progress;
};

/* Once, before all else. Makes no OpenCL call. */
void pipeline_set_up(struct pipeline *pipeline, struct driver_thread *thread, struct fault *fault);

/* Before each call. */
bool pipeline_begin(struct pipeline *pipeline, cl_context context, cl_device_id device,
                    const struct transfer_choice *choice, bool is_mapped, const struct plan *plan);

/* `slots` has a bit for each slot that the operation touches. These wait only while too much is
   queued, and return false once the pipeline has stopped. */
bool pipeline_transfer(struct pipeline *pipeline, const struct transfer *transfer, unsigned slots);
bool pipeline_launch(struct pipeline *pipeline, const struct launch *launch, unsigned slots);

/* Runs what is queued. After a refused upload, that is everything before it, and nothing after. */
enum outcome pipeline_end(struct pipeline *pipeline);

/* Frees queues and rings. Returns false, and frees nothing, if the driver may still be using them.
 */
bool pipeline_release(struct pipeline *pipeline);

/* For the watching thread: no copy runs, or will ever start, once this returns. */
void pipeline_cut_off(struct pipeline *pipeline);

/* For the watching thread, after a call: how many columns were merged since it last asked. */
int64_t pipeline_take_merged_columns(struct pipeline *pipeline);

#endif
