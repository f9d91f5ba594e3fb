/* Device memory. Allocating is slow, so a job's buffers are kept for the same client's next jobs.
   Kept buffers give way to any client's needs, and are released after a few idle seconds. */
#ifndef SHUNTBLAS_SERVER_MEMORY_H
#define SHUNTBLAS_SERVER_MEMORY_H

#include "protocol/request.h"
#include "server/inventory.h"

/* One client's memory on one device. */
struct memory_owner {
    const struct context *context;
    struct server_status *status;
    int64_t budget;
};

/* If other clients fill the device's budget, waits briefly for them. Returns NULL with a fault. */
cl_mem memory_allocate(const struct memory_owner *owner, const struct allocate_command *wanted,
                       cl_command_queue queue, struct fault *fault);

/* Releases one buffer at once. */
void memory_release(cl_mem buffer);

/* At the end of a job, keeps all of the owner's buffers for later ones. */
void memory_keep_all(const struct memory_owner *owner);

/* Releases the owner's kept buffers that have been idle for long enough, or all of its buffers.
   Returns whether any are left. */
bool memory_expire(const struct memory_owner *owner, bool all);

#endif
