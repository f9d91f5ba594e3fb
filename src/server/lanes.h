/* One client's OpenCL queues, and the commands that are in flight on them. */
#ifndef SHUNTBLAS_SERVER_LANES_H
#define SHUNTBLAS_SERVER_LANES_H

#include "server/kernels.h"
#include "server/segment.h"

struct in_flight {
    cl_event event;
    int64_t waits[LANE_COUNT];
    const char *name;
};

struct lanes {
    const struct context *context;
    const struct segment *segment;
    bool times_kernels;
    struct lane_state {
        cl_command_queue queue; /* made on first need */
        bool needs_flush;
        int64_t enqueued, completed;
        struct in_flight commands[MOST_IN_FLIGHT];
    } lanes[LANE_COUNT];
};

/* A client that sends a command to a full lane has broken the protocol. */
bool lanes_have_room(const struct lanes *lanes, enum lane lane);

void lanes_transfer(struct lanes *lanes, const struct device_command *command, cl_mem buffer,
                    struct fault *fault);
void lanes_launch(struct lanes *lanes, const struct device_command *command,
                  const struct kernel *kernel, struct fault *fault);

/* Flushes the queues, and tells the client of commands that have ended well. Returns whether there
   were any. Errors come late, as the negative status of an event. */
bool lanes_poll(struct lanes *lanes, struct fault *fault);

bool lanes_are_busy(const struct lanes *lanes);

/* Waits for whatever is in flight, drops the queues, and goes on counting from `counts`. Returns
   false if the driver may still be using the rings. */
bool lanes_reset(struct lanes *lanes, const int64_t counts[LANE_COUNT]);

#endif
