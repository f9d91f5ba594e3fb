/* The device memory behind a plan's slots, kept from call to call. */
#ifndef SHUNTBLAS_OPENCL_BUFFERS_H
#define SHUNTBLAS_OPENCL_BUFFERS_H

#include "opencl/api.h"
#include "stream/plan.h"

struct buffers {
    cl_mem memory[SLOT_COUNT];
    int64_t bytes[SLOT_COUNT];
    bool right_is_image;
};

/* Makes each slot as large as the plan needs, while all together stay within its budget. With
   `mappable`, the slots that transfers use are in memory that the host can reach. */
bool buffers_reserve(struct buffers *buffers, const struct plan *plan, cl_context context,
                     cl_command_queue queue, bool mappable, struct fault *fault);

void buffers_release(struct buffers *buffers);

#endif
