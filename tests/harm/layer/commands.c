/* Commands and their events. A command that fails late leaves its work undone, and only its own
   event says so: OpenCL promises no more. */
#include "faults.h"

#include <string.h>
#include <unistd.h>

static cl_int enqueued(cl_int status, fault_kind fault, const cl_event *event)
{
    if (status == CL_SUCCESS && event)
        mark(created(*event), fault);
    return status;
}

/* Stands in for a command that is not to run. */
static cl_int omit(cl_command_queue queue, fault_kind fault, cl_event *event)
{
    return fault == FAIL
               ? injected()
               : enqueued(driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, event), fault, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    const fault_kind fault = fault_of("clEnqueueReadBuffer", queue, event);
    if (fault != NO_FAULT) {
        memset(host, 0xff, size);
        return omit(queue, fault, event);
    }
    lock_state()->counts.bytes_read[device_of(queue)] += (long)size;
    unlock_state();
    return enqueued(driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits,
                                                wait_list, event),
                    fault, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, cl_uint waits, const cl_event *wait_list,
                           cl_event *event)
{
    const fault_kind fault = fault_of("clEnqueueWriteBuffer", queue, event);
    if (fault != NO_FAULT)
        return omit(queue, fault, event);
    return enqueued(driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, waits,
                                                 wait_list, event),
                    fault, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    const fault_kind fault = fault_of("clEnqueueCopyBuffer", queue, event);
    if (fault != NO_FAULT)
        return omit(queue, fault, event);
    return enqueued(driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size,
                                                waits, wait_list, event),
                    fault, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status)
{
    const fault_kind fault = fault_of("clEnqueueMapBuffer", queue, event);
    if (fault == FAIL)
        return refuse(status, injected());
    void *host = driver->clEnqueueMapBuffer(queue, buffer, blocking || fault != NO_FAULT, flags,
                                            offset, size, waits, wait_list, event, status);
    if (host && fault != NO_FAULT)
        memset(host, 0xff, size);
    enqueued(host ? CL_SUCCESS : CL_MAP_FAILURE, fault, event);
    return host;
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *host, cl_uint waits,
                    const cl_event *wait_list, cl_event *event)
{
    const fault_kind fault = fault_of("clEnqueueUnmapMemObject", queue, event);
    if (fault != NO_FAULT) {
        *(char *)host ^= 0x55;
        return omit(queue, fault, event);
    }
    return enqueued(driver->clEnqueueUnmapMemObject(queue, memory, host, waits, wait_list, event),
                    fault, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event)
{
    const layer_options chosen = options();
    const long device = device_of(queue);
    const fault_kind fault = fault_of("clEnqueueNDRangeKernel", queue, event);
    size_t extent[3];
    memcpy(extent, global, dimensions * sizeof *extent);
    if (mark_of(kernel) != NO_FAULT)
        extent[0] = extent[0] / local[0] / 2 * local[0];
    if (fault != NO_FAULT || extent[0] == 0)
        return omit(queue, fault, event);

    if (chosen.slow && (chosen.device < 0 || chosen.device == device))
        usleep((useconds_t)chosen.slow);
    lock_state()->counts.launches[device]++;
    unlock_state();
    return enqueued(driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, extent, local,
                                                   waits, wait_list, event),
                    fault, event);
}

/* Only the poll that would find the command ended counts as a call, so that counts repeat. */
static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *needed)
{
    const cl_int status = driver->clGetEventInfo(event, name, size, value, needed);
    cl_int *state = value;
    if (status != CL_SUCCESS || name != CL_EVENT_COMMAND_EXECUTION_STATUS || *state > CL_COMPLETE)
        return status;
    const fault_kind fault = mark_of(event);
    if (fault == STALL && options().fault == STALL) {
        *state = CL_RUNNING;
        return status;
    }
    if (fault != NO_FAULT)
        *state = injected();
    return fails("clGetEventInfo") ? injected() : status;
}

static cl_int release_event(cl_event event)
{
    mark(event, NO_FAULT);
    return released("clReleaseEvent", driver->clReleaseEvent(event));
}

void wrap_commands(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventInfo = get_event_info;
    table->clReleaseEvent = release_event;
}
