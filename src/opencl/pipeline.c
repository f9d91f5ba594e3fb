#include "opencl/pipeline.h"

#include "base/arithmetic.h"
#include "base/counters.h"
#include "opencl/exit_guard.h"

#include <string.h>

/* Each launch may take 100 ms, and exit has to wait for those that are queued. */
enum { MOST_QUEUED_LAUNCHES = 12 };

/* Small calls use smaller parcels, so that their stages overlap too. */
enum { PARCELS_PER_CALL = 8 };
#define LEAST_PARCEL (512 * KIB)

#define SPIN (500 * MICROSECOND)

static const char *const launching = "running a kernel";

void pipeline_set_up(struct pipeline *pipeline, struct driver_thread *thread, struct fault *fault)
{
    pipeline->thread = thread;
    pipeline->fault = fault;
    pthread_mutex_init(&pipeline->gate.lock, NULL);
    for (enum lane lane = LANE_UP; lane <= LANE_DOWN; lane++) {
        pipeline->conveyors[lane].gate = &pipeline->gate;
        pipeline->conveyors[lane].fault = fault;
    }
}

bool pipeline_begin(struct pipeline *pipeline, cl_context context, cl_device_id device,
                    const struct transfer_choice *choice, bool is_mapped, const struct plan *plan)
{
    const struct call *const call = &plan->call;
    const struct view out = call_block(call, &plan->region);
    const int64_t bytes =
        view_bytes(&call->factor[LEFT]) + view_bytes(&call->factor[RIGHT]) + view_bytes(&out);
    prefault_begin(&pipeline->prefault, &out);
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        cl_int code = CL_SUCCESS;
        if (!pipeline->queues[lane])
            pipeline->queues[lane] = opencl.clCreateCommandQueue(context, device, 0, &code);
        if (!succeeded(pipeline->fault, code, "making a queue"))
            return false;
    }
    for (enum lane lane = LANE_UP; lane <= LANE_DOWN; lane++) {
        struct conveyor *const conveyor = &pipeline->conveyors[lane];
        conveyor->context = context;
        conveyor->queue = pipeline->queues[lane];
        conveyor->is_mapped = is_mapped;
        conveyor_reset(conveyor, choice->ring_parcels,
                       clamp(bytes / PARCELS_PER_CALL, LEAST_PARCEL, choice->parcel_kib * KIB));
    }
    memset(pipeline->added, 0, sizeof pipeline->added);
    memset(pipeline->last_use, 0, sizeof pipeline->last_use);
    pipeline->launches_started = pipeline->launches_ended = 0;
    pipeline->last_progress = clock_now();
    return true;
}

static int64_t ended(const struct pipeline *pipeline, enum lane lane)
{
    return lane == LANE_KERNELS ? pipeline->launches_ended
                                : pipeline->conveyors[lane].transfers_ended;
}

static int64_t queued(const struct pipeline *pipeline, enum lane lane)
{
    return lane == LANE_KERNELS ? pipeline->launches_started
                                : pipeline->conveyors[lane].transfers_queued;
}

/* The event that ends the lane's first `count` operations, unless they are seen to have ended. */
static cl_event pending_event(const struct pipeline *pipeline, enum lane lane, int64_t count)
{
    if (count <= ended(pipeline, lane))
        return NULL;
    return lane == LANE_KERNELS ? pipeline->operations[lane][(count - 1) % LOOK_AHEAD].event
                                : conveyor_event(&pipeline->conveyors[lane], count);
}

static int64_t refused_order(const struct pipeline *pipeline)
{
    return pipeline->conveyors[LANE_UP].refused_order;
}

/* The lane's next operation, if it may start. */
static struct operation *startable(struct pipeline *pipeline, enum lane lane)
{
    const int64_t started = lane == LANE_KERNELS ? pipeline->launches_started
                                                 : pipeline->conveyors[lane].transfers_opened;
    struct operation *const next = &pipeline->operations[lane][started % LOOK_AHEAD];
    if (started == pipeline->added[lane] || next->order >= refused_order(pipeline))
        return NULL;
    for (enum lane other = 0; other < LANE_COUNT; other++)
        if ((lane == LANE_UP ? ended : queued)(pipeline, other) < next->needs[other])
            return NULL;
    return next;
}

static cl_int enqueue(const struct pipeline *pipeline, struct operation *operation)
{
    const struct launch *const launch = &operation->launch;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const struct argument *const argument = &launch->arguments[i];
        const cl_int code =
            opencl.clSetKernelArg(launch->kernel, i, argument->size, &argument->value);
        if (code)
            return code;
    }
    cl_event wait_list[LANE_COUNT];
    cl_uint waits = 0;
    for (enum lane lane = LANE_UP; lane <= LANE_DOWN; lane++)
        waits += (wait_list[waits] = pending_event(pipeline, lane, operation->needs[lane])) != NULL;

    counter_add(SHUNTBLAS_KERNEL_LAUNCHES, 1);
    cl_command_queue queue = pipeline->queues[LANE_KERNELS];
    const cl_int code =
        opencl.clEnqueueNDRangeKernel(queue, launch->kernel, 2, NULL, launch->global, launch->local,
                                      waits, waits ? wait_list : NULL, &operation->event);
    return code ? code : opencl.clFlush(queue);
}

static bool start_launch(struct pipeline *pipeline)
{
    struct operation *const next = startable(pipeline, LANE_KERNELS);
    if (!next || pipeline->launches_started - pipeline->launches_ended == MOST_QUEUED_LAUNCHES)
        return false;
    pipeline->launches_started++;
    succeeded(pipeline->fault, enqueue(pipeline, next), launching);
    return true;
}

/* A driver may run a kernel even though an upload that it waited for has failed. */
static bool end_launch(struct pipeline *pipeline)
{
    struct operation *const oldest =
        &pipeline->operations[LANE_KERNELS][pipeline->launches_ended % LOOK_AHEAD];
    const bool has_ended = pipeline->launches_ended < pipeline->launches_started &&
                           oldest->needs[LANE_UP] <= ended(pipeline, LANE_UP) &&
                           event_ended(&oldest->event, pipeline->fault, launching);
    pipeline->launches_ended += has_ended;
    return has_ended;
}

static bool advance(struct pipeline *pipeline)
{
    if (exit_guard_exiting())
        succeeded(pipeline->fault, CL_DEVICE_NOT_AVAILABLE, "exiting");
    struct batch *const pages =
        prefault_next(&pipeline->prefault, conveyor_is_busy(&pipeline->conveyors[LANE_UP]));
    bool moved = pages && gate_submit(&pipeline->gate, pages, 0);
    const int64_t pages_end = prefault_reach(&pipeline->prefault);
    for (enum lane lane = LANE_UP; lane <= LANE_DOWN; lane++) {
        const struct operation *const next = startable(pipeline, lane);
        const struct clearance clearance = {
            next ? &next->transfer : NULL,
            next ? pending_event(pipeline, LANE_KERNELS, next->needs[LANE_KERNELS]) : NULL,
            pipeline->launches_ended, pages_end};
        moved |= conveyor_advance(&pipeline->conveyors[lane], &clearance);
    }
    moved |= !pipeline->fault->code && start_launch(pipeline);
    while (!pipeline->fault->code && end_launch(pipeline))
        moved = true;
    return moved;
}

/* Events are polled: callbacks come late, and clFinish spins a core on some drivers. The longer
   nothing has happened, the longer the naps. */
static void advance_or_wait(struct pipeline *pipeline)
{
    if (advance(pipeline) || (pool_wants_help() && pool_help())) {
        driver_thread_beat(pipeline->thread);
        pipeline->last_progress = clock_now();
        return;
    }
    const nanoseconds waited = clock_now() - pipeline->last_progress;
    if (pipeline->thread->is_abandoned)
        succeeded(pipeline->fault, CL_DEVICE_NOT_AVAILABLE, "waiting");
    else if (waited >= SPIN || !thread_spin())
        thread_nap(clamp(waited / 8, 10 * MICROSECOND, MILLISECOND));
}

static bool has_stopped(const struct pipeline *pipeline)
{
    return pipeline->fault->code || refused_order(pipeline) != INT64_MAX;
}

static struct operation *add(struct pipeline *pipeline, enum lane lane, unsigned slots)
{
    while (!has_stopped(pipeline) && pipeline->added[lane] - ended(pipeline, lane) == LOOK_AHEAD)
        advance_or_wait(pipeline);
    if (has_stopped(pipeline))
        return NULL;
    struct operation *const operation =
        &pipeline->operations[lane][pipeline->added[lane]++ % LOOK_AHEAD];
    operation->order =
        pipeline->added[LANE_UP] + pipeline->added[LANE_DOWN] + pipeline->added[LANE_KERNELS];
    memset(operation->needs, 0, sizeof operation->needs);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!(slots >> slot & 1))
            continue;
        for (enum lane other = 0; other < LANE_COUNT; other++)
            if (other != lane)
                operation->needs[other] =
                    larger(operation->needs[other], pipeline->last_use[slot][other]);
        pipeline->last_use[slot][lane] = pipeline->added[lane];
    }
    return operation;
}

bool pipeline_transfer(struct pipeline *pipeline, const struct transfer *transfer, unsigned slots)
{
    struct operation *const operation =
        add(pipeline, transfer->is_upload ? LANE_UP : LANE_DOWN, slots);
    if (!operation)
        return false;
    operation->transfer = *transfer;
    operation->transfer.order = operation->order;
    operation->transfer.launches_needed = operation->needs[LANE_KERNELS];
    advance(pipeline);
    return true;
}

bool pipeline_launch(struct pipeline *pipeline, const struct launch *launch, unsigned slots)
{
    struct operation *const operation = add(pipeline, LANE_KERNELS, slots);
    if (operation)
        operation->launch = *launch;
    return operation;
}

static bool has_work(struct pipeline *pipeline)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (startable(pipeline, lane) ||
            (lane == LANE_KERNELS ? pipeline->launches_ended < pipeline->launches_started
                                  : conveyor_is_busy(&pipeline->conveyors[lane])))
            return true;
    return false;
}

static void await_copies(const struct pipeline *pipeline)
{
    conveyor_await_copies(&pipeline->conveyors[LANE_UP]);
    conveyor_await_copies(&pipeline->conveyors[LANE_DOWN]);
    prefault_await(&pipeline->prefault);
}

enum outcome pipeline_end(struct pipeline *pipeline)
{
    while (!pipeline->fault->code && has_work(pipeline))
        advance_or_wait(pipeline);
    await_copies(pipeline);
    if (pipeline->fault->code)
        return OUTCOME_FAILED;
    return has_stopped(pipeline) ? OUTCOME_DECLINED : OUTCOME_DONE;
}

bool pipeline_release(struct pipeline *pipeline)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (pipeline->queues[lane] && opencl.clFinish(pipeline->queues[lane]) != CL_SUCCESS)
            return false;
    conveyor_release(&pipeline->conveyors[LANE_UP]);
    conveyor_release(&pipeline->conveyors[LANE_DOWN]);
    for (int i = 0; i < LOOK_AHEAD; i++)
        event_release(&pipeline->operations[LANE_KERNELS][i].event);
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        if (pipeline->queues[lane]) {
            opencl.clFinish(pipeline->queues[lane]); /* for the unmapping of the rings */
            opencl.clReleaseCommandQueue(pipeline->queues[lane]);
        }
        pipeline->queues[lane] = NULL;
    }
    return true;
}

void pipeline_cut_off(struct pipeline *pipeline)
{
    gate_close(&pipeline->gate);
    await_copies(pipeline);
}

int64_t pipeline_take_merged_columns(struct pipeline *pipeline)
{
    const int64_t columns = pipeline->gate.merged_columns;
    pipeline->gate.merged_columns = 0;
    return columns;
}
