/* The shared memory of a channel, with its rings pinned. No segment ever serves a second client,
   because the first may still have it mapped. */
#ifndef SHUNTBLAS_SERVER_SEGMENT_H
#define SHUNTBLAS_SERVER_SEGMENT_H

#include "protocol/request.h"
#include "server/inventory.h"

struct segment {
    const struct context *context;
    int descriptor;
    struct channel *channel;
    char *rings;
    int64_t ring_bytes;
    cl_mem pinned;          /* NULL unless the rings are pinned */
    cl_command_queue queue; /* for what belongs to no lane */
};

/* Makes the device's context too, if there is none yet. Returns false with a fault. */
bool segment_create(struct segment *segment, const struct channel_request *request,
                    struct fault *fault);

/* Returns false unless the device has a spare segment that fits, or is about to have one. */
bool segment_take_spare(struct segment *segment, const struct channel_request *request);

/* The driver must be through with the rings. */
void segment_close(struct segment *segment);

/* Making and pinning a segment takes as long as a large call, so this starts on a spare one for the
   next client, in the background. */
void segment_prepare_spare(const struct channel_request *request);

#endif
