/* The input is a series of commands from one client. Each that the server would accept names only
   the client's own objects and earlier commands, and stays within its buffer and the rings. */
#include "fuzz.h"

#include "protocol/command.h"

enum { RING_BYTES = 4096, WIDE_NUMBER = 0x80 };

__extension__ typedef __int128 wide;

struct input {
    const uint8_t *next, *end;
};

static uint8_t next_byte(struct input *input)
{
    return input->next < input->end ? *input->next++ : 0;
}

/* Most numbers take one byte, so that short inputs get far. A marker announces all eight. */
static int64_t next_number(struct input *input)
{
    const uint8_t first = next_byte(input);
    if (first != WIDE_NUMBER)
        return (int8_t)first;
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++)
        bits = bits << 8 | next_byte(input);
    return (int64_t)bits;
}

static void read_launch(struct input *input, struct launch_command *launch)
{
    for (int axis = 0; axis < 2; axis++) {
        launch->groups[axis] = next_number(input);
        launch->group[axis] = next_number(input);
    }
    memset(launch->kernel, 'k', next_byte(input) % (sizeof launch->kernel + 1));
    launch->parameter_count = next_byte(input);
    for (int i = 0; i < launch->parameter_count && i < MOST_PARAMETERS; i++)
        launch->sizes[i] = next_byte(input);
    memset(launch->values, next_byte(input), sizeof launch->values);
}

static void read_command(struct input *input, struct device_command *command)
{
    memset(command, 0, sizeof *command);
    command->kind = (int32_t)next_number(input);
    command->lane = (int32_t)next_number(input);
    command->object = next_number(input);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        command->waits[lane] = next_number(input);
    if (command->kind == COMMAND_ALLOCATE) {
        command->allocate.bytes = next_number(input);
        command->allocate.most_bytes = next_number(input);
        command->allocate.is_image = next_number(input);
    } else if (command->kind == COMMAND_TRANSFER) {
        command->transfer.offset = next_number(input);
        command->transfer.stride = next_number(input);
        command->transfer.length = next_number(input);
        command->transfer.count = next_number(input);
        command->transfer.ring_offset = next_number(input);
    } else if (command->kind == COMMAND_LAUNCH) {
        read_launch(input, &command->launch);
    }
}

static void check_transfer(const struct transfer_command *transfer, int64_t buffer_bytes)
{
    assert(transfer->offset >= 0 && transfer->ring_offset >= 0);
    assert(transfer->count > 0 && transfer->length > 0 && transfer->stride >= transfer->length);
    assert(transfer->ring_offset + (wide)transfer->length * transfer->count <= RING_BYTES);
    assert(transfer->offset + (wide)transfer->stride * (transfer->count - 1) + transfer->length <=
           buffer_bytes);
}

static void check_launch(const struct launch_command *launch, const struct command_context *before)
{
    assert(strnlen(launch->kernel, sizeof launch->kernel) < sizeof launch->kernel);
    for (int axis = 0; axis < 2; axis++)
        assert(launch->groups[axis] > 0 && launch->group[axis] > 0 &&
               (wide)launch->groups[axis] * launch->group[axis] <= INT64_MAX);
    size_t at = 0;
    for (int i = 0; i < launch->parameter_count; i++) {
        assert(launch->sizes[i] > 0 || before->buffer_bytes[launch->values[at]] > 0);
        at += launch->sizes[i] > 0 ? launch->sizes[i] : 1;
    }
    assert(at <= sizeof launch->values);
}

/* The sanitizers check each index. */
static void check_accepted(const struct device_command *command,
                           const struct command_context *before)
{
    if (command->kind == COMMAND_TRANSFER) {
        assert(command->lane == LANE_UP || command->lane == LANE_DOWN);
        check_transfer(&command->transfer, before->buffer_bytes[command->object]);
    } else if (command->kind == COMMAND_LAUNCH) {
        assert(command->lane == LANE_MAIN || command->lane == LANE_SIDE);
        assert(before->has_program[command->object]);
        check_launch(&command->launch, before);
    } else {
        assert(command->kind != COMMAND_ALLOCATE || before->buffer_bytes[command->object] == 0);
        assert(command->kind != COMMAND_RELEASE || before->buffer_bytes[command->object] > 0);
        assert(command->kind != COMMAND_APPROVE || before->has_program[command->object]);
        return;
    }
    for (int lane = 0; lane < LANE_COUNT; lane++)
        assert(command->waits[lane] <= before->received[lane]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, data + size};
    struct command_context context = {.ring_bytes = RING_BYTES};
    while (input.next < input.end) {
        const struct command_context before = context;
        struct device_command command;
        read_command(&input, &command);
        if (!command_accept(&command, &context))
            break;
        check_accepted(&command, &before);
    }
    return 0;
}
