#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/message.h"
#include "base/node.h"
#include "device/state.h"
#include "profile/choose.h"
#include "profile/modular.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_IN_A_ROW = 3 };

static bool has_arithmetic(const struct device *device, enum precision precision)
{
    return device->listed.traits.arithmetic[real_precision(precision)].is_ieee;
}

/* Leaves the device lacking only the products that its hardware rules out. */
static void forget_failures(struct device *device)
{
    const bool can_emulate = modular_can_replace_fp64(&device->listed.traits);
    device->failures_in_a_row = 0;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        device->lacks[precision] = !has_arithmetic(device, precision) && !can_emulate;
}

struct device *device_create(const struct listed_device *listed, int sharers,
                             struct device *stands_in_for)
{
    struct device *const device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->listed = *listed;
    struct profile_origin origin;
    device->stands_in_for = stands_in_for;
    if (stands_in_for)
        stands_in_for->has_spare = true;
    (stands_in_for ? profile_choose_own : profile_choose)(&listed->traits, &device->profile,
                                                          &origin);
    int64_t by_default = default_budget(&listed->traits);
    if (listed->traits.shares_memory)
        by_default = smaller(by_default, node_memory_bytes() / 4);
    device->memory.full_budget = device->memory.budget =
        settings_get()->memory ? settings_get()->memory : by_default / sharers;
    forget_failures(device);
    if (stands_in_for)
        return device;
    log_line(LOG_DEBUG, "device %d (%s) uses the profile %s (%s) and at most %d MiB", listed->index,
             listed->traits.identity.name, origin.file, origin.layer,
             (int)(device->memory.full_budget / MIB));
    return device;
}

int device_index(const struct device *device)
{
    return device->listed.index;
}

const struct traits *device_traits(const struct device *device)
{
    return &device->listed.traits;
}

const struct profile *device_profile(const struct device *device)
{
    return &device->profile;
}

bool device_stands_by(const struct device *device, enum precision precision)
{
    return device->stands_in_for && device_has_products(device->stands_in_for, precision);
}

bool device_has_products(const struct device *device, enum precision precision)
{
    return !device->is_dropped && !device->lacks[precision] && !device_stands_by(device, precision);
}

bool device_has_precision(const struct device *device, enum precision precision)
{
    return device_has_products(device, precision) && has_arithmetic(device, precision);
}

bool device_is_in_use(const struct device *device)
{
    return !device->is_dropped;
}

int64_t device_jobs_done(const struct device *device)
{
    return device->jobs_done;
}

void device_use_profile(struct device *device, const struct profile *profile)
{
    device->profile = *profile;
    device->has_warned = true;
    programs_forget_choices(device);
    forget_failures(device);
}

void device_complain(struct device *device, const char *cause, const char *remedy)
{
    const struct listed_device *const listed = &device->listed;
    if (device->has_warned)
        log_line(LOG_DEBUG, "device %d: %s; %s", listed->index, cause, remedy);
    else
        warn("device %d (%s): %s; %s", listed->index, listed->traits.identity.name, cause, remedy);
    device->has_warned = true;
}

void device_count_failure(struct device *device)
{
    /* A device that has never worked gives way to its spare at once. */
    if (++device->failures_in_a_row == MOST_FAILURES_IN_A_ROW ||
        (device->has_spare && device->jobs_done == 0)) {
        device->is_dropped = true;
        log_line(LOG_DEBUG, "device %d keeps failing and is dropped", device->listed.index);
    }
}

bool device_connect(struct device *device)
{
    struct pipeline *const pipeline = &device->pipeline;
    const struct transfer_choice *const transfer = &device->profile.transfer;
    pipeline->slot_count = transfer->ring_parcels;
    pipeline->slot_bytes = transfer->parcel_kib * KIB;
    pipeline->fault.kind = FAULT_NONE;
    const struct channel_request request = {
        .device = device->listed.index,
        .name_hash = hash_text(0, device->listed.traits.identity.name),
        .ring_bytes = 2 * pipeline->slot_count * pipeline->slot_bytes,
        .budget = device->memory.full_budget,
        .is_pinned = transfer->method == TRANSFER_AUTO ? !device->listed.traits.shares_memory
                                                       : transfer->method == TRANSFER_PINNED,
        .times_kernels = settings_get()->profile_kernels};
    const int64_t serial = pipeline->channel.serial;
    const bool is_open = device->is_dropped
                             ? fault_note(&pipeline->fault, FAULT_OTHER, "it keeps failing")
                             : channel_open(&pipeline->channel, &request, &pipeline->fault);
    if (pipeline->channel.serial != serial)
        device->program_numbers_used = 0;
    return is_open;
}

void device_begin(struct device *device)
{
    struct pipeline *const pipeline = &device->pipeline;
    const nanoseconds timeout = device->profile.transfer.timeout_seconds * SECOND;
    pipeline->patience = device->is_checking ? larger(timeout, SET_UP_PATIENCE) : timeout;
    /* The server's thread and the copy threads wake while the first operations are queued. */
    if (device_connect(device))
        event_count_notify(&pipeline->channel.shared->to_server, 1);
    if (!device->is_checking)
        pool_wake();
    pipeline_begin(pipeline);
    memory_begin(&device->memory);
    device->lane = LANE_MAIN;
    device->traffic = 0;
}

void device_use_lane(struct device *device, enum kernel_lane lane)
{
    device->lane = lane == SIDE_LANE ? LANE_SIDE : LANE_MAIN;
}

bool device_is_going(const struct device *device)
{
    return pipeline_is_going(&device->pipeline);
}

bool device_wait(struct device *device)
{
    return pipeline_wait_for_all(&device->pipeline);
}

void device_decline(struct device *device)
{
    device->pipeline.stop_order = 0;
}

void device_note_access(struct device *device, struct operation *operation,
                        struct device_matrix view, bool is_write)
{
    const enum lane lane = (enum lane)operation->command.lane;
    if (!device_matrix_is_empty(view))
        history_add(&device->memory.buffers[view.buffer].history, view, is_write, lane,
                    device->pipeline.lanes[lane].added + 1, operation->command.waits);
}

static void log_kernel_times(struct kernel_time times[MOST_KERNEL_TIMES])
{
    for (int i = 0; i < MOST_KERNEL_TIMES && times[i].name[0]; i++)
        log_line(LOG_DEBUG, "kernel %-28.*s %6" PRId64 " launches %9" PRId64 " us",
                 KERNEL_NAME_SIZE, times[i].name, times[i].count, times[i].time / MICROSECOND);
    memset(times, 0, MOST_KERNEL_TIMES * sizeof *times);
}

static enum outcome judge_fault(struct device *device)
{
    static const char *const remedy = "the CPU finishes its work";
    const struct pipeline *const pipeline = &device->pipeline;
    if (pipeline->fault.kind == FAULT_MEMORY && !pipeline->channel.is_lost &&
        memory_lower_budget(&device->memory)) {
        log_line(LOG_DEBUG, "device %d: %s; using smaller blocks", device->listed.index,
                 pipeline->fault.text);
        if (pipeline->merged_columns > 0 && !device->is_checking)
            device_complain(device, pipeline->fault.text, remedy);
        return OUTCOME_SHORT_OF_MEMORY;
    }
    if (!device->is_checking) {
        device_complain(device, pipeline->fault.text, remedy);
        device_count_failure(device);
    }
    return OUTCOME_FAILED;
}

enum outcome device_end(struct device *device)
{
    struct pipeline *const pipeline = &device->pipeline;
    const bool is_done = pipeline_wait_for_all(pipeline);
    /* Until the server has ended a job that has stopped, it may still use the rings. And a command
       that it has not yet taken could raise a fault that the next job would take for its own. */
    const struct channel_end *const channel = &pipeline->channel;
    const bool is_settled = is_done && channel->shared->commands_taken == channel->written &&
                            !channel->shared->has_fault;
    struct fault late_fault = {0};
    channel_run(&pipeline->channel, &(struct device_command){.kind = COMMAND_END}, !is_settled,
                pipeline->patience, &late_fault);
    if (pipeline->channel.shared && pipeline->channel.request.times_kernels)
        log_kernel_times(pipeline->channel.shared->kernel_times);
    if (pipeline->exceptions)
        feraiseexcept(pipeline->exceptions);
    if (pipeline->fault.kind)
        return judge_fault(device);
    if (!device->is_checking) {
        device->failures_in_a_row = 0;
        device->jobs_done += is_done;
    }
    return is_done                       ? OUTCOME_DONE
           : device->memory.is_exhausted ? OUTCOME_SHORT_OF_MEMORY
                                         : OUTCOME_DECLINED;
}

void device_forget_job(struct device *device)
{
    struct pipeline *const pipeline = &device->pipeline;
    channel_forget(&pipeline->channel);
    memset(&pipeline->prefault, 0, sizeof pipeline->prefault);
    device->is_checking = false;
    device->jobs_done = 0;
}
