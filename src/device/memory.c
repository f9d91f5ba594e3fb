#include "base/arithmetic.h"
#include "device/state.h"

#include <string.h>

#define LEAST_BUDGET (128 * KIB)
/* Another program's need for the device's memory may be over by then. */
#define LOWERED_FOR (3 * SECOND)

/* An eighth of the budget is slack, and a quarter of the rest is for the products' scratch. */
enum { SLACK_PARTS = 8, SCRATCH_PARTS = 4, LARGEST_SCRATCH_PARTS = 32 };

static int64_t present_budget(const struct memory *memory)
{
    return memory->budget < memory->full_budget && clock_now() - memory->lowered_at < LOWERED_FOR
               ? memory->budget
               : memory->full_budget;
}

void memory_begin(struct memory *memory)
{
    memory->budget = present_budget(memory);
    memory->bytes = memory->buffer_count = 0;
    memory->slack = memory->budget / SLACK_PARTS;
    memory->is_exhausted = false;
    memset(memory->scratch, 0, sizeof memory->scratch);
    memory->split = (struct split_rows){0};
}

bool memory_lower_budget(struct memory *memory)
{
    const int64_t lower = memory->bytes / 2;
    if (lower < LEAST_BUDGET)
        return false;
    memory->budget = lower;
    memory->lowered_at = clock_now();
    return true;
}

int64_t memory_limit(const struct device *device)
{
    const int64_t budget = present_budget(&device->memory);
    return budget - budget / SLACK_PARTS;
}

int64_t device_budget(const struct device *device)
{
    const int64_t limit = memory_limit(device);
    return limit - limit / SCRATCH_PARTS;
}

int64_t memory_largest_buffer(const struct device *device, bool is_image)
{
    const struct traits *const traits = &device->listed.traits;
    const int64_t largest = smaller(traits->largest_buffer_bytes, LARGEST_BUFFER);
    return is_image ? smaller(round_down(largest, IMAGE_ROW_BYTES),
                              traits->image_height * IMAGE_ROW_BYTES)
                    : largest;
}

int64_t device_largest_matrix(const struct device *device)
{
    return smaller(memory_largest_buffer(device, false), device_budget(device));
}

static void send(struct device *device, const struct device_command *command)
{
    struct pipeline *const pipeline = &device->pipeline;
    channel_run(&pipeline->channel, command, false, pipeline->patience, &pipeline->fault);
}

/* A free buffer that is not wastefully large, or -1. */
static int find_free(const struct memory *memory, int64_t bytes, bool is_image)
{
    int best = -1;
    for (int i = 0; i < memory->buffer_count; i++) {
        const struct buffer *const buffer = &memory->buffers[i];
        if (buffer->is_free && buffer->is_image == is_image && buffer->bytes >= bytes &&
            buffer->bytes <= 2 * bytes + memory->budget / 1024 &&
            (best < 0 || buffer->bytes < memory->buffers[best].bytes))
            best = i;
    }
    return best;
}

/* The number for a new buffer, or -1 if there is no room for it. */
static int find_room(const struct device *device, int64_t bytes)
{
    const struct memory *const memory = &device->memory;
    int number = 0;
    while (number < memory->buffer_count && memory->buffers[number].bytes > 0)
        number++;
    return number < MOST_BUFFERS && memory->bytes + bytes <= memory_limit(device) ? number : -1;
}

static void release_free_buffers(struct device *device)
{
    struct memory *const memory = &device->memory;
    for (int i = 0; i < memory->buffer_count; i++) {
        struct buffer *const buffer = &memory->buffers[i];
        if (!buffer->is_free || !device_wait(device))
            continue;
        send(device, &(struct device_command){.kind = COMMAND_RELEASE, .object = i});
        memory->bytes -= buffer->bytes;
        buffer->bytes = 0;
        buffer->is_free = false;
    }
}

static int add_buffer(struct device *device, int64_t bytes, bool is_image)
{
    struct memory *const memory = &device->memory;
    if (find_room(device, bytes) < 0)
        release_free_buffers(device);
    const int number = find_room(device, bytes);
    const int64_t largest = memory_largest_buffer(device, is_image);
    if (!device_is_going(device))
        return 0;
    if (number < 0 || bytes > largest) {
        memory->is_exhausted = true;
        device_decline(device);
        return 0;
    }
    const int64_t slack =
        smaller(smaller(memory->slack / 4, larger(3 * bytes, 16 * MIB)), largest - bytes);
    memory->slack -= slack;
    memory->bytes += bytes;
    memory->buffer_count = (int)larger(memory->buffer_count, number + 1);
    struct buffer *const buffer = &memory->buffers[number];
    buffer->bytes = bytes;
    buffer->is_image = is_image;
    history_clear(&buffer->history);
    send(device, &(struct device_command){.kind = COMMAND_ALLOCATE,
                                          .object = number,
                                          .allocate = {bytes, bytes + slack, is_image}});
    return number;
}

struct device_matrix memory_allocate_bytes(struct device *device, int64_t bytes, bool is_image)
{
    bytes = round_up(larger(bytes, 1), is_image ? IMAGE_ROW_BYTES : element_bytes(DOUBLE_COMPLEX));
    int number = find_free(&device->memory, bytes, is_image);
    if (number < 0)
        number = add_buffer(device, bytes, is_image);
    device->memory.buffers[number].is_free = false;
    const int64_t floats = bytes / element_bytes(SINGLE);
    return (struct device_matrix){number, SINGLE, .stride = floats, .rows = floats, .cols = 1};
}

struct device_matrix device_allocate(struct device *device, enum precision precision, int64_t rows,
                                     int64_t cols)
{
    int64_t bytes;
    if (__builtin_mul_overflow(rows, cols, &bytes) ||
        __builtin_mul_overflow(bytes, element_bytes(precision), &bytes))
        bytes = INT64_MAX;
    const int buffer =
        memory_allocate_bytes(device, smaller(bytes, 2 * LARGEST_BUFFER), false).buffer;
    return (struct device_matrix){buffer, precision, .stride = rows, .rows = rows, .cols = cols};
}

void device_free(struct device *device, struct device_matrix matrix)
{
    if (device_is_going(device))
        device->memory.buffers[matrix.buffer].is_free = true;
}

int64_t memory_largest_scratch(const struct device *device, bool is_image)
{
    const int64_t largest = smaller(memory_limit(device) / LARGEST_SCRATCH_PARTS,
                                    memory_largest_buffer(device, is_image));
    return round_down(largest, is_image ? IMAGE_ROW_BYTES : KIB);
}

struct device_matrix memory_scratch(struct device *device, enum scratch_kind kind, int64_t bytes,
                                    bool is_image)
{
    struct device_matrix *const scratch =
        &device->memory.scratch[device->lane == LANE_SIDE ? SIDE_LANE : MAIN_LANE][kind];
    if (scratch->rows * element_bytes(SINGLE) >= bytes &&
        device->memory.buffers[scratch->buffer].is_image == is_image)
        return *scratch;
    if (scratch->rows > 0)
        device_free(device, *scratch);
    /* The rows that were split go with their buffer. It can grow in the middle of a job, when a
       lowered budget expires. */
    if (kind == SCRATCH_RESIDUES)
        device->memory.split = (struct split_rows){0};
    /* Each new buffer stalls the device, so they grow in few, large steps. */
    int64_t size = 4 * MIB;
    while (size < bytes)
        size *= 4;
    return *scratch = memory_allocate_bytes(
               device, clamp(memory_largest_scratch(device, is_image), bytes, size), is_image);
}
