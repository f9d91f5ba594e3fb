#include "server/lanes.h"

#include <stdio.h>
#include <string.h>

struct wait_list {
    cl_uint count;
    cl_event events[LANE_COUNT];
};

static const char *doing(enum lane lane)
{
    return lane == LANE_UP ? "uploading" : lane == LANE_DOWN ? "downloading" : "running a kernel";
}

/* `number` counts from 1. */
static struct in_flight *in_flight(struct lane_state *state, int64_t number)
{
    return &state->commands[number % MOST_IN_FLIGHT];
}

static void flush(struct lanes *lanes, enum lane lane, struct fault *fault)
{
    struct lane_state *const state = &lanes->lanes[lane];
    if (state->needs_flush)
        succeeded(fault, opencl.clFlush(state->queue), doing(lane));
    state->needs_flush = false;
}

/* Returns the lane's queue, or NULL with a fault. */
static cl_command_queue begin_command(struct lanes *lanes, const struct device_command *command,
                                      struct wait_list *waits, struct fault *fault)
{
    waits->count = 0;
    for (enum lane other = 0; other < LANE_COUNT; other++) {
        struct lane_state *const state = &lanes->lanes[other];
        if (command->waits[other] <= state->completed)
            continue;
        /* OpenCL lets a command wait for another queue only once that has been flushed. */
        flush(lanes, other, fault);
        waits->events[waits->count++] = in_flight(state, command->waits[other])->event;
    }
    cl_command_queue *const queue = &lanes->lanes[command->lane].queue;
    cl_int code = CL_SUCCESS;
    if (!*queue)
        *queue = opencl.clCreateCommandQueue(lanes->context->handle, lanes->context->device,
                                             lanes->times_kernels ? CL_QUEUE_PROFILING_ENABLE : 0,
                                             &code);
    return succeeded(fault, code, "making a queue") && !fault->kind ? *queue : NULL;
}

static void end_command(struct lanes *lanes, const struct device_command *command, cl_event event,
                        const char *name)
{
    struct lane_state *const state = &lanes->lanes[command->lane];
    struct in_flight *const entry = in_flight(state, ++state->enqueued);
    entry->event = event;
    entry->name = name;
    memcpy(entry->waits, command->waits, sizeof entry->waits);
    state->needs_flush = true;
}

bool lanes_have_room(const struct lanes *lanes, enum lane lane)
{
    return lanes->lanes[lane].enqueued - lanes->lanes[lane].completed < MOST_IN_FLIGHT;
}

void lanes_transfer(struct lanes *lanes, const struct device_command *command, cl_mem buffer,
                    struct fault *fault)
{
    struct wait_list waits;
    cl_command_queue queue = begin_command(lanes, command, &waits, fault);
    if (!queue)
        return;
    const struct transfer_command *const transfer = &command->transfer;
    const cl_event *const events = waits.count ? waits.events : NULL;
    const bool is_upload = command->lane == LANE_UP;
    char *const host = lanes->segment->rings + transfer->ring_offset;
    const size_t offset = (size_t)transfer->offset;
    const size_t stride = (size_t)transfer->stride;
    const size_t region[3] = {(size_t)transfer->length, (size_t)transfer->count, 1};
    cl_event event;
    cl_int code;
    if (region[1] == 1 || region[0] == stride) {
        const size_t bytes = region[0] * region[1];
        code = is_upload ? opencl.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, bytes, host,
                                                       waits.count, events, &event)
                         : opencl.clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, bytes, host,
                                                      waits.count, events, &event);
    } else {
        const size_t corner[3] = {offset % stride, offset / stride, 0};
        const size_t zero[3] = {0};
        code = is_upload ? opencl.clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, corner, zero,
                                                           region, stride, 0, 0, 0, host,
                                                           waits.count, events, &event)
                         : opencl.clEnqueueReadBufferRect(queue, buffer, CL_FALSE, corner, zero,
                                                          region, stride, 0, 0, 0, host,
                                                          waits.count, events, &event);
    }
    if (!succeeded(fault, code, doing((enum lane)command->lane)))
        return;
    end_command(lanes, command, event, is_upload ? "(upload)" : "(download)");
    flush(lanes, (enum lane)command->lane, fault);
}

void lanes_launch(struct lanes *lanes, const struct device_command *command,
                  const struct kernel *kernel, struct fault *fault)
{
    struct wait_list waits;
    cl_command_queue queue = begin_command(lanes, command, &waits, fault);
    if (!queue)
        return;
    const struct launch_command *const launch = &command->launch;
    const size_t local[2] = {(size_t)launch->group[0], (size_t)launch->group[1]};
    const size_t global[2] = {local[0] * (size_t)launch->groups[0],
                              local[1] * (size_t)launch->groups[1]};
    cl_event event;
    if (succeeded(fault,
                  opencl.clEnqueueNDRangeKernel(queue, kernel->handle, 2, NULL, global, local,
                                                waits.count, waits.count ? waits.events : NULL,
                                                &event),
                  doing((enum lane)command->lane)))
        end_command(lanes, command, event, kernel->name);
}

static void add_time(struct kernel_time times[MOST_KERNEL_TIMES], const struct in_flight *entry)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    opencl.clGetEventProfilingInfo(entry->event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                   NULL);
    opencl.clGetEventProfilingInfo(entry->event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    struct kernel_time *time = times;
    while (time < times + MOST_KERNEL_TIMES - 1 && time->name[0] &&
           strncmp(time->name, entry->name, sizeof time->name) != 0)
        time++;
    snprintf(time->name, sizeof time->name, "%s", entry->name);
    time->count++;
    time->time += (nanoseconds)(end - start);
}

static bool complete_oldest(struct lanes *lanes, enum lane lane, struct fault *fault)
{
    struct lane_state *const state = &lanes->lanes[lane];
    const struct in_flight *const oldest = in_flight(state, state->completed + 1);
    if (fault->kind || state->completed == state->enqueued)
        return false;
    /* A driver may run a command even though one that it waited for has failed. */
    for (enum lane other = 0; other < LANE_COUNT; other++)
        if (oldest->waits[other] > lanes->lanes[other].completed)
            return false;
    cl_int status = CL_QUEUED;
    const cl_int code = opencl.clGetEventInfo(oldest->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, NULL);
    if (!succeeded(fault, code, doing(lane)) || status > CL_COMPLETE ||
        !succeeded(fault, status, doing(lane)))
        return false;
    struct channel *const channel = lanes->segment->channel;
    if (lanes->times_kernels)
        add_time(channel->kernel_times, oldest);
    channel->completed[lane] = ++state->completed;
    opencl.clReleaseEvent(oldest->event);
    return true;
}

bool lanes_poll(struct lanes *lanes, struct fault *fault)
{
    static const enum lane order[LANE_COUNT] = {LANE_UP, LANE_SIDE, LANE_MAIN, LANE_DOWN};
    bool has_moved = false;
    for (int i = 0; i < LANE_COUNT; i++) {
        flush(lanes, order[i], fault);
        while (complete_oldest(lanes, order[i], fault))
            has_moved = true;
    }
    return has_moved;
}

bool lanes_are_busy(const struct lanes *lanes)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (lanes->lanes[lane].completed < lanes->lanes[lane].enqueued)
            return true;
    return false;
}

bool lanes_reset(struct lanes *lanes, const int64_t counts[LANE_COUNT])
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (lanes->lanes[lane].queue && opencl.clFinish(lanes->lanes[lane].queue) != CL_SUCCESS)
            return false;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        struct lane_state *const state = &lanes->lanes[lane];
        while (state->completed < state->enqueued)
            opencl.clReleaseEvent(in_flight(state, ++state->completed)->event);
        if (state->queue)
            opencl.clReleaseCommandQueue(state->queue);
        state->queue = NULL;
        state->needs_flush = false;
        lanes->segment->channel->completed[lane] = state->completed = state->enqueued =
            counts[lane];
    }
    return true;
}
