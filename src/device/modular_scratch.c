#include "device/modular_scratch.h"

#include "base/arithmetic.h"
#include "device/state.h"

#include <string.h>

enum {
    SUMMARY_WORDS = 8, /* in a row_summary of kernels/residues.cl */
    WORD_BYTES = 4,
    DEEPEST = 16384 /* so that sums of products of bytes stay below 2^31 */
};

/* Enough for one cell. */
#define LEAST_SCRATCH (640 * KIB)

/* A job that packs for itself has no other scratch, so the planes get what all kinds would. */
int64_t modular_scratch_bytes(const struct device *device)
{
    return clamp(SCRATCH_COUNT * memory_largest_scratch(device, false), LEAST_SCRATCH,
                 memory_largest_buffer(device, false));
}

static struct device_matrix take_words(struct modular_scratch *scratch, int buffer, int64_t rows,
                                       int64_t cols)
{
    const struct device_matrix part = {buffer,         SINGLE,       scratch->bytes / WORD_BYTES,
                                       .stride = rows, .rows = rows, .cols = cols};
    scratch->bytes += rows * cols * WORD_BYTES;
    return part;
}

static struct modular_scratch lay_out(const struct blocking *block, int buffer)
{
    const int64_t *const rows = block->rows;
    struct modular_scratch scratch = {.block = *block};
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        scratch.planes[side] =
            take_words(&scratch, buffer, rows[side] * block->depth / WORD_BYTES, MODULAR_PLANES);
        scratch.summaries[side] = take_words(&scratch, buffer, rows[side] * SUMMARY_WORDS, 1);
    }
    scratch.products =
        take_words(&scratch, buffer, rows[LEFT] * rows[RIGHT] / WORD_BYTES, MODULAR_PLANES);
    scratch.verdicts =
        take_words(&scratch, buffer, rows[LEFT] / MODULAR_CELL, rows[RIGHT] / MODULAR_CELL);
    return scratch;
}

/* The device's rate in single precision stands in for that of its integer units. */
int64_t modular_planes_in_time(const struct device *device, const struct blocking *block)
{
    enum { TENSOR_CORE_GAIN = 8 };
    const int64_t gflops = device_profile(device)->rates.gflops[SINGLE] *
                           (modular_has_tensor_cores(device_traits(device)) ? TENSOR_CORE_GAIN : 1);
    return gflops * LONGEST_LAUNCH_NANOSECONDS /
           (2 * block->rows[LEFT] * block->rows[RIGHT] * block->depth);
}

/* Cuts the longest direction into one more equal piece, until a block fits. */
static struct blocking choose_blocking(const struct device *device, int64_t room, int64_t deepest,
                                       const struct blocking *whole)
{
    int64_t down = 1, across = 1;
    int64_t deep = divide_up(whole->depth, smaller(deepest, DEEPEST));
    for (;;) {
        const struct blocking block = {
            {round_up(divide_up(whole->rows[LEFT], down), MODULAR_CELL),
             round_up(divide_up(whole->rows[RIGHT], across), MODULAR_CELL)},
            round_up(divide_up(whole->depth, deep), MODULAR_DEPTH_UNIT)};
        const int64_t wider = larger(block.rows[LEFT], block.rows[RIGHT]);
        if ((lay_out(&block, 0).bytes <= room && modular_planes_in_time(device, &block) > 0) ||
            (wider == MODULAR_CELL && block.depth == MODULAR_DEPTH_UNIT))
            return block;
        (*(block.depth >= wider ? &deep : block.rows[LEFT] == wider ? &down : &across))++;
    }
}

void modular_skip_rows(struct modular_scratch *scratch, enum side side, int64_t rows)
{
    scratch->planes[side].first += rows * scratch->block.depth / WORD_BYTES;
    scratch->planes[side].rows -= rows * scratch->block.depth / WORD_BYTES;
    scratch->summaries[side].first += rows * SUMMARY_WORDS;
    scratch->summaries[side].rows -= rows * SUMMARY_WORDS;
}

static struct blocking padded(enum precision precision, int64_t rows, int64_t cols, int64_t depth)
{
    const int64_t parts = reals_per_element(precision);
    return (struct blocking){{round_up(rows * parts, MODULAR_CELL), round_up(cols, MODULAR_CELL)},
                             round_up(depth * parts, MODULAR_DEPTH_UNIT)};
}

/* A product that uses all the packed rows leaves nothing for another one to reuse. */
static bool is_worth_keeping(const struct product *product)
{
    const int64_t *const rows = product->packed->reused_rows;
    return (product->output.rows < rows[LEFT] || product->output.cols < rows[RIGHT]) &&
           product_first_real_row(product, LEFT) % MODULAR_CELL == 0 &&
           product->first_rows[RIGHT] % MODULAR_CELL == 0;
}

struct modular_scratch modular_scratch_for(struct device *device,
                                           const struct kernel_choice *choice,
                                           const struct product *product)
{
    const struct packed_factors *const packed = product->packed;
    const struct device_matrix output = product->output;
    const struct blocking whole =
        padded(output.precision, output.rows, output.cols, range_length(product->depth));
    struct blocking all = padded(output.precision, packed->reused_rows[LEFT],
                                 packed->reused_rows[RIGHT], packed->pitch);
    const int64_t room = all.rows[LEFT]
                             ? modular_scratch_bytes(device)
                             : larger(memory_largest_scratch(device, false), LEAST_SCRATCH);
    /* Asking for the most that any product will need spares the buffer from growing. */
    const int64_t ample = smaller(lay_out(&all, 0).bytes, room);
    const struct blocking block = choose_blocking(device, room, choice->launch_depth, &whole);
    all.depth = whole.depth;
    const bool is_kept = is_worth_keeping(product) && memcmp(&block, &whole, sizeof block) == 0 &&
                         lay_out(&all, 0).bytes <= room;
    const struct blocking *const layout = is_kept ? &all : &block;
    const int buffer =
        memory_scratch(device, SCRATCH_RESIDUES, larger(lay_out(layout, 0).bytes, ample), false)
            .buffer;

    struct split_rows *const split = &device->memory.split;
    if (!is_kept || split->depth.begin != product->depth.begin ||
        split->depth.end != product->depth.end)
        *split = (struct split_rows){.depth = product->depth};
    struct modular_scratch scratch = lay_out(layout, buffer);
    scratch.block = block;
    scratch.is_kept = is_kept;
    for (enum side side = LEFT; side < SIDE_COUNT && is_kept; side++)
        modular_skip_rows(&scratch, side, product_first_real_row(product, side));
    return scratch;
}

struct range modular_rows_to_split(struct device *device, const struct modular_scratch *scratch,
                                   const struct product *product, enum side side, struct range rows)
{
    int64_t *const done = &device->memory.split.count[side];
    const int64_t first = product_first_real_row(product, side);
    if (!scratch->is_kept || *done < first)
        return rows;
    rows.begin = smaller(round_down(*done, MODULAR_CELL) - first, rows.end);
    *done = larger(*done, first + rows.end);
    return rows;
}

void modular_forget_rows(struct device *device, enum side side, int64_t first)
{
    int64_t *const done = &device->memory.split.count[side];
    *done = smaller(*done, first);
}
