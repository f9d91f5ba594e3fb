#include "protocol/command.h"

#include <string.h>

enum { LARGEST_GROUP = 65536 };

static bool is_within(int64_t value, int64_t least, int64_t most)
{
    return value >= least && value <= most;
}

static bool has_buffer(const struct command_context *context, int64_t number)
{
    return is_within(number, 0, MOST_BUFFERS - 1) && context->buffer_bytes[number] > 0;
}

static bool has_program(const struct command_context *context, int64_t number)
{
    return is_within(number, 0, MOST_PROGRAMS - 1) && context->has_program[number];
}

static bool transfer_is_valid(const struct transfer_command *transfer, int64_t buffer_bytes,
                              int64_t ring_bytes)
{
    return is_within(transfer->length, 1, ring_bytes) &&
           is_within(transfer->count, 1, ring_bytes / transfer->length) &&
           is_within(transfer->ring_offset, 0, ring_bytes - transfer->length * transfer->count) &&
           is_within(transfer->stride, transfer->length, LARGEST_BUFFER) &&
           is_within(transfer->offset, 0,
                     buffer_bytes - (transfer->count - 1) * transfer->stride - transfer->length);
}

static bool launch_is_valid(const struct launch_command *launch,
                            const struct command_context *context)
{
    for (int axis = 0; axis < 2; axis++)
        if (!is_within(launch->groups[axis], 1, INT32_MAX) ||
            !is_within(launch->group[axis], 1, LARGEST_GROUP))
            return false;
    if (!memchr(launch->kernel, '\0', sizeof launch->kernel) ||
        launch->parameter_count > MOST_PARAMETERS)
        return false;
    for (int i = 0, at = 0; i < launch->parameter_count; i++) {
        const int size = launch->sizes[i];
        const int end = at + (size ? size : 1);
        if (end > PARAMETER_BYTES || (size == 0 && !has_buffer(context, launch->values[at])))
            return false;
        at = end;
    }
    return true;
}

static bool accept_in_lane(const struct device_command *command, struct command_context *context)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (!is_within(command->waits[lane], 0, context->received[lane]))
            return false;
    const bool is_valid =
        command->kind == COMMAND_LAUNCH
            ? is_within(command->lane, LANE_MAIN, LANE_SIDE) &&
                  has_program(context, command->object) &&
                  launch_is_valid(&command->launch, context)
            : is_within(command->lane, LANE_UP, LANE_DOWN) &&
                  has_buffer(context, command->object) &&
                  transfer_is_valid(&command->transfer, context->buffer_bytes[command->object],
                                    context->ring_bytes);
    if (is_valid)
        context->received[command->lane]++;
    return is_valid;
}

bool command_accept(const struct device_command *command, struct command_context *context)
{
    const int64_t object = command->object;
    switch (command->kind) {
    case COMMAND_ALLOCATE:
        if (!is_within(object, 0, MOST_BUFFERS - 1) || has_buffer(context, object) ||
            !is_within(command->allocate.bytes, 1, LARGEST_BUFFER) ||
            !is_within(command->allocate.most_bytes, command->allocate.bytes, LARGEST_BUFFER))
            return false;
        context->buffer_bytes[object] = command->allocate.bytes;
        return true;
    case COMMAND_RELEASE:
        if (!has_buffer(context, object))
            return false;
        context->buffer_bytes[object] = 0;
        return true;
    case COMMAND_TRANSFER:
    case COMMAND_LAUNCH:
        return accept_in_lane(command, context);
    case COMMAND_END:
        memset(context->buffer_bytes, 0, sizeof context->buffer_bytes);
        return true;
    case COMMAND_BUILD:
        if (!is_within(object, 0, MOST_PROGRAMS - 1))
            return false;
        context->has_program[object] = true;
        return true;
    case COMMAND_APPROVE:
        return has_program(context, object);
    default:
        return false;
    }
}
