#include "opencl/buffers.h"

#include "base/arithmetic.h"
#include "base/counters.h"
#include "opencl/program.h"

static const char *const doing = "allocating device memory";

static void release(struct buffers *buffers, enum slot slot)
{
    if (buffers->memory[slot])
        opencl.clReleaseMemObject(buffers->memory[slot]);
    counter_add(SHUNTBLAS_DEVICE_MEMORY, -buffers->bytes[slot]);
    buffers->memory[slot] = NULL;
    buffers->bytes[slot] = 0;
}

void buffers_release(struct buffers *buffers)
{
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        release(buffers, slot);
}

static cl_int create_image(struct buffers *buffers, int64_t bytes, cl_context context)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = IMAGE_WIDTH,
                                 .image_height = (size_t)divide_up(bytes, IMAGE_ROW_BYTES)};
    cl_int code;
    buffers->memory[PACKED_RIGHT] =
        opencl.clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code);
    return code;
}

/* Drivers allocate on first use. Touching a buffer shows a shortage before any work is done. */
static cl_int create_buffer(cl_mem *memory, int64_t bytes, cl_mem_flags flags, cl_context context,
                            cl_command_queue queue)
{
    static const char zero = 0;
    cl_int code;
    *memory = opencl.clCreateBuffer(context, CL_MEM_READ_WRITE | flags, (size_t)bytes, NULL, &code);
    return code ? code
                : opencl.clEnqueueWriteBuffer(queue, *memory, CL_TRUE, 0, 1, &zero, 0, NULL, NULL);
}

bool buffers_reserve(struct buffers *buffers, const struct plan *plan, cl_context context,
                     cl_command_queue queue, bool mappable, struct fault *fault)
{
    const bool wants_image = plan->limits.kernel.code.family == FAMILY_IMAGE;
    if (buffers->right_is_image != wants_image)
        release(buffers, PACKED_RIGHT);
    buffers->right_is_image = wants_image;

    int64_t total = 0;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        total += larger(buffers->bytes[slot], plan->bytes[slot]);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (buffers->bytes[slot] < plan->bytes[slot] ||
            (buffers->bytes[slot] > plan->bytes[slot] && total > plan->limits.budget))
            release(buffers, slot);

    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        const int64_t bytes = plan->bytes[slot];
        if (buffers->bytes[slot] >= bytes)
            continue;
        const cl_mem_flags flags = mappable && slot < PACKED_LEFT ? CL_MEM_ALLOC_HOST_PTR : 0;
        const cl_int code =
            slot == PACKED_RIGHT && wants_image
                ? create_image(buffers, bytes, context)
                : create_buffer(&buffers->memory[slot], bytes, flags, context, queue);
        /* Here, drivers also report a full device as a lack of resources. */
        if (!succeeded(fault, code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code,
                       doing))
            return false;
        buffers->bytes[slot] = bytes;
        counter_add(SHUNTBLAS_DEVICE_MEMORY, bytes);
    }
    return true;
}
