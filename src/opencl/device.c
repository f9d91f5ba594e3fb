#include "opencl/device.h"

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/message.h"
#include "opencl/exit_guard.h"
#include "opencl/programs.h"
#include "opencl/steps.h"
#include "opencl/surroundings.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_FAILURES_IN_A_ROW = 3 };

#define LEAST_BUDGET (128 * KIB)
/* So that kernels can index floats with 32 bits. */
#define LARGEST_BUFFER (8 * GIB - MIB)

static const char *const on_the_cpu = "the CPU finishes its work";

struct fault_text device_fault_text(const struct device *device)
{
    struct fault_text fault = {"it has stopped answering"};
    if (!device->thread.is_abandoned)
        snprintf(fault.text, sizeof fault.text, "%s (%d) while %s", fault_name(&device->fault),
                 device->fault.code, device->fault.doing);
    return fault;
}

void device_complain(struct device *device, const char *cause, const char *remedy)
{
    const struct listed_device *const listed = device->listed;
    if (device->has_warned || exit_guard_exiting())
        log_line(LOG_DEBUG, "device %d: %s; %s", listed->index, cause, remedy);
    else
        warn("device %d (%s): %s; %s", listed->index, listed->traits.identity.name, cause, remedy);
    device->has_warned = true;
}

static bool await_task(struct device *device, nanoseconds patience)
{
    const enum task_end end = driver_thread_wait(&device->thread, patience);
    if (end == TASK_HUNG)
        pipeline_cut_off(&device->pipeline);
    if (end != TASK_RAN)
        device->is_dropped = true;
    return end == TASK_RAN;
}

static void make_context(void *context)
{
    struct device *const device = context;
    cl_int code;
    device->context = opencl.clCreateContext(NULL, 1, &device->listed->id, NULL, NULL, &code);
    succeeded(&device->fault, code, "making a context");
}

static bool run_set_up(struct device *device, driver_task *task)
{
    if (device->is_dropped)
        return false;
    device->fault = (struct fault){0};
    driver_thread_post(&device->thread, task, true);
    return await_task(device, SET_UP_PATIENCE) && device->fault.code == CL_SUCCESS;
}

bool device_connect(struct device *device)
{
    return !device->is_dropped && (device->context || run_set_up(device, make_context));
}

bool device_set_up(struct device *device, driver_task *task)
{
    return device_connect(device) && run_set_up(device, task);
}

static bool flushes_subnormals(const struct device *device, enum precision precision)
{
    return !device->listed->traits.arithmetic[real_precision(precision)].has_subnormals;
}

/* After a fault nothing that was in use can be trusted, so the next call starts afresh. */
static void release_memory(void *context)
{
    struct device *const device = context;
    if (pipeline_release(&device->pipeline))
        buffers_release(&device->buffers);
    else
        device->is_dropped = true;
}

static void run_plan(void *context)
{
    struct device *const device = context;
    const struct plan *const plan = &device->executor.plan;
    const struct transfer_choice *const transfer = &device->profile.transfer;
    const bool is_mapped = transfer->method == TRANSFER_AUTO ? device->listed->traits.shares_memory
                                                             : transfer->method == TRANSFER_MAPPED;
    struct pipeline *const pipeline = &device->pipeline;

    device->fault = (struct fault){0};
    device->outcome = OUTCOME_FAILED;
    if (pipeline_begin(pipeline, device->context, device->listed->id, transfer, is_mapped, plan) &&
        buffers_reserve(&device->buffers, plan, device->context, pipeline->queues[LANE_KERNELS],
                        is_mapped, &device->fault)) {
        struct step_context steps = {plan,
                                     device->program,
                                     &device->buffers,
                                     &device->profile,
                                     pipeline,
                                     flushes_subnormals(device, plan->call.precision),
                                     device->skipped_kinds};
        plan_walk(plan, take_step, &steps);
        device->outcome = pipeline_end(pipeline);
    }
    if (device->outcome == OUTCOME_FAILED && !device->thread.is_abandoned)
        release_memory(device);
}

/* The card is shared. The rings stay, since they are small and slow to make. */
static void give_memory_back(void *context)
{
    struct device *const device = context;
    if (!device->is_dropped)
        buffers_release(&device->buffers);
    device->budget = device->full_budget;
}

static void start(struct executor *executor)
{
    struct device *const device = (struct device *)executor;
    driver_thread_post(&device->thread, run_plan, device->is_on_trial);
    pool_wake();
}

static enum outcome note_failure(struct device *device)
{
    if (++device->failures_in_a_row == MOST_FAILURES_IN_A_ROW) {
        device->is_dropped = true;
        log_line(LOG_DEBUG, "device %d keeps failing and is dropped", device->listed->index);
    }
    return OUTCOME_FAILED;
}

static struct progress finish(struct executor *executor)
{
    struct device *const device = (struct device *)executor;
    const nanoseconds timeout = device->profile.transfer.timeout_seconds * SECOND;
    const bool ran =
        await_task(device, device->is_on_trial ? larger(timeout, SET_UP_PATIENCE) : timeout);
    struct progress progress = {ran ? device->outcome : OUTCOME_FAILED,
                                pipeline_take_merged_columns(&device->pipeline)};
    if (device->is_on_trial)
        return progress;

    const int64_t lower_budget = plan_bytes(&executor->plan) / 2;
    if (progress.outcome != OUTCOME_FAILED) {
        device->failures_in_a_row = 0;
        device->plans_done += progress.outcome == OUTCOME_DONE;
    } else if (!device->is_dropped && fault_is_lack_of_memory(&device->fault) &&
               lower_budget >= LEAST_BUDGET) {
        device->budget = lower_budget;
        progress.outcome = OUTCOME_SHORT_OF_MEMORY;
        log_line(LOG_DEBUG, "device %d: %s; using smaller blocks", device->listed->index,
                 device_fault_text(device).text);
        if (progress.columns > 0)
            device_complain(device, device_fault_text(device).text, on_the_cpu);
    } else {
        device_complain(device, device_fault_text(device).text, on_the_cpu);
        note_failure(device);
    }
    return progress;
}

struct limits device_limits(const struct device *device, const struct kernel_choice *kernel)
{
    const struct traits *const traits = &device->listed->traits;
    struct limits limits = {.kernel = *kernel,
                            .compute_units = traits->identity.compute_units,
                            .budget = device->budget,
                            .largest_buffer =
                                smaller(traits->largest_buffer_bytes, LARGEST_BUFFER)};
    limits.largest_packed_right = limits.largest_buffer;
    if (kernel->code.family == FAMILY_IMAGE) {
        limits.budget -= IMAGE_ROW_BYTES; /* an image has whole rows */
        limits.largest_packed_right = smaller(round_down(limits.largest_buffer, IMAGE_ROW_BYTES),
                                              traits->image_height * IMAGE_ROW_BYTES);
    }
    return limits;
}

static enum outcome prepare(struct executor *executor, const struct shape *shape,
                            struct limits *limits)
{
    struct device *const device = (struct device *)executor;
    if (device->is_dropped)
        return OUTCOME_FAILED;
    const char *const objection =
        surroundings_forbid_platform(device->listed->traits.identity.platform);
    if (objection) {
        device_complain(device, objection, on_the_cpu);
        return OUTCOME_FAILED;
    }
    const struct kernel_choice *const kernel =
        programs_choose(device, shape->precision, shape_classify(shape));
    if (!kernel)
        return note_failure(device);
    *limits = device_limits(device, kernel);
    limits->operations_per_byte = profile_operations_per_byte(&device->profile, shape->precision);
    return OUTCOME_DONE;
}

/* Leaves the device lacking only the precisions that its hardware lacks. */
static void forget_failures(struct device *device)
{
    device->failures_in_a_row = 0;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        device->lacks[precision] =
            !device->listed->traits.arithmetic[real_precision(precision)].is_ieee;
}

struct device *device_open(const struct listed_device *listed, int sharers)
{
    struct device *const device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->executor = (struct executor){.prepare = prepare, .start = start, .finish = finish};
    device->listed = listed;
    profile_choose(&listed->traits, &device->profile, &device->origin);
    /* Memory that is shared with the host is also the program's. */
    const int64_t by_default =
        listed->traits.memory_bytes / (listed->traits.shares_memory ? 4 : 2) / sharers;
    device->budget = device->full_budget =
        settings_get()->memory ? settings_get()->memory : by_default;
    forget_failures(device);
    pipeline_set_up(&device->pipeline, &device->thread, &device->fault);
    if (!driver_thread_start(&device->thread, device, give_memory_back)) {
        free(device);
        return NULL;
    }
    log_line(LOG_DEBUG, "device %d (%s) uses the profile %s (%s) and at most %d MiB", listed->index,
             listed->traits.identity.name, device->origin.file, device->origin.layer,
             (int)(device->full_budget / MIB));
    return device;
}

bool device_takes(const struct device *device, const struct call *call)
{
    /* Staging can rule out underflow only among the values that it sees. */
    const bool makes_new_factors = call->routine == TRSM || plan_scales_on_device(call);
    return !device->is_dropped && !device->lacks[call->precision] &&
           !(makes_new_factors && flushes_subnormals(device, call->precision));
}

bool device_warm_up(struct device *device, enum precision precision)
{
    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++)
        if (device->lacks[precision] || !programs_choose(device, precision, shape_class))
            return false;
    return true;
}

static void release_everything(void *context)
{
    struct device *const device = context;
    release_memory(device);
    while (device->program_count > 0)
        program_release(&device->programs[--device->program_count].program);
}

void device_use_profile(struct device *device, const struct profile *profile)
{
    /* A profile may bring a program for each precision and class. */
    if (device->program_count > MOST_PROGRAMS / 2)
        device_set_up(device, release_everything);
    else if (profile->transfer.method != device->profile.transfer.method)
        device_set_up(device, release_memory);
    device->profile = *profile;
    forget_failures(device);
}
