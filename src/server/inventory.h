/* Lists this machine's OpenCL devices, and makes their contexts. Any thread may call these. */
#ifndef SHUNTBLAS_SERVER_INVENTORY_H
#define SHUNTBLAS_SERVER_INVENTORY_H

#include "protocol/inventory.h"
#include "protocol/request.h"
#include "server/opencl.h"

/* All clients of a device share this. */
struct context {
    int index;
    cl_device_id device;
    cl_context handle;
    int64_t budget; /* for the buffers of all clients */
};

/* Starts the drivers on the first call. Platforms that are known for CPU devices come last, and
   unless `everything` is asked for they are left asleep once a GPU has been found. */
void inventory_take(bool everything, struct inventory *copy);

/* Makes the context on first need. It lasts for good. Returns NULL with a fault. */
const struct context *inventory_context(const struct channel_request *request, struct fault *fault);

#endif
