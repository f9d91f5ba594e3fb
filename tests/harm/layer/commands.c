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

/* A download that fails leaves NaN in the host's memory. */
static fault_kind begin_read(const char *function, cl_command_queue queue, void *host, size_t size,
                             const cl_event *event)
{
    const long device = device_of(queue);
    const fault_kind fault = fault_of(function, queue, event);
    if (fault != NO_FAULT) {
        memset(host, 0xff, size);
    } else {
        lock_state()->counts.bytes_read[device] += (long)size;
        unlock_state();
    }
    return fault;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    const fault_kind fault = begin_read("clEnqueueReadBuffer", queue, host, size, event);
    if (fault != NO_FAULT)
        return omit(queue, fault, event);
    return enqueued(driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits,
                                                wait_list, event),
                    fault, event);
}

/* The server's rectangles are dense in the host's memory. */
static cl_int read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                             const size_t *origin, const size_t *host_origin, const size_t *region,
                             size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                             size_t host_slice_pitch, void *host, cl_uint waits,
                             const cl_event *wait_list, cl_event *event)
{
    const fault_kind fault =
        begin_read("clEnqueueReadBufferRect", queue, host, region[0] * region[1], event);
    if (fault != NO_FAULT)
        return omit(queue, fault, event);
    return enqueued(driver->clEnqueueReadBufferRect(queue, buffer, blocking, origin, host_origin,
                                                    region, row_pitch, slice_pitch, host_row_pitch,
                                                    host_slice_pitch, host, waits, wait_list,
                                                    event),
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

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                              const size_t *origin, const size_t *host_origin, const size_t *region,
                              size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                              size_t host_slice_pitch, const void *host, cl_uint waits,
                              const cl_event *wait_list, cl_event *event)
{
    const fault_kind fault = fault_of("clEnqueueWriteBufferRect", queue, event);
    if (fault != NO_FAULT)
        return omit(queue, fault, event);
    return enqueued(driver->clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin,
                                                     region, row_pitch, slice_pitch, host_row_pitch,
                                                     host_slice_pitch, host, waits, wait_list,
                                                     event),
                    fault, event);
}

/* The server maps a buffer only to pin it, and asks for no event. */
static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status)
{
    return fault_of("clEnqueueMapBuffer", queue, NULL) == FAIL
               ? refuse(status, injected())
               : driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits,
                                            wait_list, event, status);
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *host, cl_uint waits,
                    const cl_event *wait_list, cl_event *event)
{
    return fault_of("clEnqueueUnmapMemObject", queue, NULL) == FAIL
               ? injected()
               : driver->clEnqueueUnmapMemObject(queue, memory, host, waits, wait_list, event);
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

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                 size_t *needed)
{
    return fails("clGetEventProfilingInfo")
               ? injected()
               : driver->clGetEventProfilingInfo(event, name, size, value, needed);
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
    table->clEnqueueReadBufferRect = read_rectangle;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventInfo = get_event_info;
    table->clReleaseEvent = release_event;
}
