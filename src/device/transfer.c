#include "device/transfer.h"

#include "base/arithmetic.h"
#include "device/state.h"

#include <float.h>

/* A job starts with small chunks, so that even a short one overlaps its stages. */
#define LEAST_CHUNK (512 * KIB)
enum { LEAST_CHUNKS_PER_TRANSFER = 3, LEAST_CHUNKS_PER_JOB = 8 };

/* An output that the caches could hold is better left in them for the program. */
#define STREAM_OUTPUTS_FROM (4 * MIB)

/* Staging through the cache spares the memory bus, but each thread is slower at it. */
enum { THREADS_TO_STAGE_IN_CACHE = 12 };

struct transfer {
    enum lane lane;
    struct view host;
    struct device_matrix matrix;
    struct merge_rule rule;
};

/* The first chunk waits for whatever the transfer must, and later operations wait for the last. */
static void add_chunk(struct device *device, const struct transfer *transfer, struct range rows,
                      struct range cols, bool is_first, bool is_last)
{
    struct operation *const operation = pipeline_next(&device->pipeline, transfer->lane);
    if (!operation)
        return;
    const struct device_matrix matrix = transfer->matrix;
    const int64_t size = element_bytes(matrix.precision);
    const int64_t length = range_length(rows) * size;
    struct device_command *const command = &operation->command;
    command->kind = COMMAND_TRANSFER;
    command->object = matrix.buffer;
    command->transfer.offset = (matrix.first + rows.begin + cols.begin * matrix.stride) * size;
    command->transfer.stride = range_length(cols) > 1 ? matrix.stride * size : length;
    command->transfer.length = length;
    command->transfer.count = range_length(cols);
    operation->chunk.view = view_part(transfer->host, rows, cols);
    operation->chunk.rule = transfer->rule;
    operation->chunk.columns = rows.end == matrix.rows ? range_length(cols) : 0;
    if (is_first || is_last)
        device_note_access(device, operation, matrix, transfer->lane == LANE_UP);
    pipeline_submit(&device->pipeline, transfer->lane);
}

/* Cuts `whole` indices into equal pieces of at most `most`. Returns their width. */
static int64_t even_width(int64_t whole, int64_t most)
{
    return divide_up(whole, divide_up(whole, larger(most, 1)));
}

static void add_transfer(struct device *device, const struct transfer *transfer)
{
    const struct device_matrix matrix = transfer->matrix;
    if (device_matrix_is_empty(matrix) || !device_is_going(device))
        return;
    const int64_t size = element_bytes(matrix.precision);
    const int64_t bytes = matrix.rows * matrix.cols * size;
    const int64_t slot_bytes = device->pipeline.slot_bytes;
    device->traffic += bytes;
    const int64_t chunk_bytes =
        clamp(larger(bytes / LEAST_CHUNKS_PER_TRANSFER, device->traffic / LEAST_CHUNKS_PER_JOB),
              LEAST_CHUNK, slot_bytes);
    const int64_t height = even_width(matrix.rows, slot_bytes / size);
    const int64_t down = divide_up(matrix.rows, height);
    const int64_t width = down > 1 ? 1 : even_width(matrix.cols, chunk_bytes / (height * size));
    const int64_t across = divide_up(matrix.cols, width);
    for (int64_t i = 0; i < down * across && device_is_going(device); i++) {
        const int64_t j = transfer->rule.last_column_first ? across - 1 - i / down : i / down;
        add_chunk(device, transfer, range_piece((struct range){0, matrix.rows}, height, i % down),
                  range_piece((struct range){0, matrix.cols}, width, j), i == 0,
                  i == down * across - 1);
    }
}

void device_upload(struct device *device, struct device_matrix to, struct view from,
                   struct screen screen)
{
    const bool streaming =
        device->profile.transfer.streaming || pool_size() < THREADS_TO_STAGE_IN_CACHE;
    add_transfer(device,
                 &(struct transfer){LANE_UP, from, to, {.screen = screen, .streaming = streaming}});
}

void device_merge(struct device *device, struct view to, struct device_matrix from,
                  const struct merge_rule *rule)
{
    struct transfer transfer = {LANE_DOWN, to, from, *rule};
    /* Without FP64, NaN marks what the modular family could not compute accurately. */
    if (real_precision(from.precision) == DOUBLE &&
        !device_traits(device)->arithmetic[DOUBLE].is_ieee && rule->screen.most == 0)
        transfer.rule.screen.most = DBL_MAX;
    add_transfer(device, &transfer);
}

bool device_should_stream(const struct view *output)
{
    return view_bytes(output) >= STREAM_OUTPUTS_FROM;
}

void device_download(struct device *device, struct view to, struct device_matrix from)
{
    device_merge(device, to, from,
                 &(struct merge_rule){.alpha = SCALAR_ONE, .streaming = device_should_stream(&to)});
}

void device_require_finite(struct device *device, struct device_matrix matrix)
{
    device_merge(device, view_of_array(NULL, matrix.precision, matrix.rows, matrix.cols), matrix,
                 &(struct merge_rule){.screen.most = DBL_MAX});
}

bool device_read(struct device *device, void *to, struct device_matrix from)
{
    device_download(device, view_of_array(to, from.precision, from.rows, from.cols), from);
    return pipeline_wait_for_downloads(&device->pipeline);
}

void device_write(struct device *device, struct device_matrix to, const void *from)
{
    device_upload(device, to, view_of_array((void *)from, to.precision, to.rows, to.cols),
                  (struct screen){0});
    pipeline_wait_for_staging(&device->pipeline);
}

void device_expect_output(struct device *device, struct view output)
{
    if (device_is_going(device))
        prefault_begin(&device->pipeline.prefault, &output);
}

int64_t device_merged_columns(const struct device *device)
{
    return device->pipeline.merged_columns;
}
