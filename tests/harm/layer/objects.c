/* Contexts, queues and memory. */
#include "faults.h"

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    return fails("clCreateContext")
               ? refuse(status, injected())
               : created(driver->clCreateContext(properties, count, devices, notify, data, status));
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return fails("clCreateCommandQueue")
               ? refuse(status, injected())
               : created(driver->clCreateCommandQueue(context, device, properties, status));
}

static cl_int flush(cl_command_queue queue)
{
    return fault_of("clFlush", queue, NULL) == FAIL ? injected() : driver->clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    return fault_of("clFinish", queue, NULL) == FAIL ? injected() : driver->clFinish(queue);
}

static cl_int release_queue(cl_command_queue queue)
{
    return released("clReleaseCommandQueue", driver->clReleaseCommandQueue(queue));
}

/* Adds an allocation to the counts, or with a sign of -1 takes it off. Returns the new total,
   or 0 for host memory. */
static long account(cl_mem memory, long sign)
{
    size_t size = 0;
    cl_mem_flags flags = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    if (flags & CL_MEM_USE_HOST_PTR)
        return 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    layer_counts *counts = &lock_state()->counts;
    const long total = counts->bytes += sign * (long)size;
    if (total > counts->peak_bytes)
        counts->peak_bytes = total;
    unlock_state();
    return total;
}

static cl_mem allocated(cl_mem memory, cl_int *status)
{
    const long capacity = options().memory;
    if (!memory || account(memory, 1) <= capacity || capacity == 0)
        return created(memory);
    account(memory, -1);
    driver->clReleaseMemObject(memory);
    return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    return fails("clCreateBuffer")
               ? refuse(status, injected())
               : allocated(driver->clCreateBuffer(context, flags, size, host, status), status);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *status)
{
    return fails("clCreateImage")
               ? refuse(status, injected())
               : allocated(driver->clCreateImage(context, flags, format, shape, host, status),
                           status);
}

static cl_int release_memory(cl_mem memory)
{
    account(memory, -1);
    return released("clReleaseMemObject", driver->clReleaseMemObject(memory));
}

void wrap_objects(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clReleaseCommandQueue = release_queue;
    table->clCreateBuffer = create_buffer;
    table->clCreateImage = create_image;
    table->clReleaseMemObject = release_memory;
}
