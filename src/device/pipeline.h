/* Holds a job's operations until they can be sent to the server, and overlaps the copying on the
   host with the work on the device. Launches and downloads wait for other lanes on the device. A
   download is merged only once the server has seen all that it comes from end well, so no error,
   however late, can spoil the program's memory. */
#ifndef SHUNTBLAS_DEVICE_PIPELINE_H
#define SHUNTBLAS_DEVICE_PIPELINE_H

#include "device/channel.h"
#include "device/chunk.h"
#include "device/prefault.h"

enum { LOOK_AHEAD = 512 };

struct operation {
    int64_t order; /* among those of all lanes */
    struct device_command command;
    struct chunk chunk; /* of a transfer */
};

/* How many of a lane's operations have reached each state. Uploads are copied before they are sent,
   and downloads after they have completed. */
struct lane_queue {
    int64_t added, copying, sent, completed, ended;
    struct operation operations[LOOK_AHEAD];
};

struct pipeline {
    struct channel_end channel;
    int64_t slot_count, slot_bytes; /* of each ring */
    nanoseconds patience;
    struct fault fault;
    int64_t next_order;
    int64_t stop_order; /* no operation from this one on starts; INT64_MAX unless declined */
    int64_t merged_columns;
    int exceptions;
    struct prefault prefault;
    struct lane_queue lanes[LANE_COUNT];
};

/* Before each job, once the channel is open or has failed to open. */
void pipeline_begin(struct pipeline *pipeline);

static inline bool pipeline_is_going(const struct pipeline *pipeline)
{
    return !pipeline->fault.kind && pipeline->stop_order == INT64_MAX;
}

/* The lane's next operation, for the caller to fill in and submit. Waits while too much is queued.
   Returns NULL once the job has stopped. */
struct operation *pipeline_next(struct pipeline *pipeline, enum lane lane);
void pipeline_submit(struct pipeline *pipeline, enum lane lane);

/* These return whether the job is still going. If it is not, it has stopped for good, and nothing
   touches the program's memory any more. After a refused value, all operations before it have run
   and none after it is merged. */
bool pipeline_wait_for_all(struct pipeline *pipeline);
bool pipeline_wait_for_downloads(struct pipeline *pipeline);
bool pipeline_wait_for_staging(struct pipeline *pipeline);

#endif
