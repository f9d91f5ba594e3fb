#include "device/modular.h"

#include "base/arithmetic.h"
#include "device/modular_scratch.h"

/* The sizes that the kernels fix. */
enum { WARP = 32, FRAGMENT_ROWS = 16, FRAGMENT_COLS = 8, FRAGMENT_DEPTH = 32, SUMMARY_ROWS = 8 };

struct modular_job {
    struct device *device;
    const struct product_kernels *kernels;
    const struct product *product;
    struct modular_scratch scratch;
};

static void launch(const struct modular_job *job, const char *kernel, int64_t width, int64_t height,
                   const struct kernel_argument *arguments)
{
    const int64_t group = modular_group(device_traits(job->device));
    program_launch(job->device, job->kernels->program,
                   &(struct kernel_launch){
                       .kernel = kernel, .groups = {width / group, height}, .group = {group, 1}},
                   arguments);
}

static int64_t steps_in(struct range depth)
{
    return round_up(range_length(depth), MODULAR_DEPTH_UNIT) / FRAGMENT_DEPTH;
}

/* Makes the planes of a factor's rows, which count from the product's first. */
static void split_factor(const struct modular_job *job, enum side side, struct range block,
                         struct range depth)
{
    const struct product *const product = job->product;
    const int64_t parts = reals_per_element(product->output.precision);
    const int64_t tile = kernel_tile(&job->kernels->choice.code, side);
    const struct range rows =
        modular_rows_to_split(job->device, &job->scratch, product, side, block);
    if (range_length(rows) == 0)
        return;
    struct modular_scratch scratch = job->scratch;
    modular_skip_rows(&scratch, side, rows.begin - block.begin);
    const int64_t first_row = product_first_real_row(product, side) + rows.begin;
    const int64_t pitch = product->packed->pitch * parts;
    const struct device_matrix tiles = {product->packed->buffers[side].buffer,
                                        DOUBLE,
                                        .first = first_row * pitch + depth.begin * tile,
                                        .stride = pitch * tile,
                                        .rows = range_length(depth) * tile,
                                        .cols = divide_up(range_length(rows), tile)};
    const int64_t padded = round_up(range_length(rows), MODULAR_CELL);
#define FACTOR                                                                                     \
    reads(tiles), int_argument(__builtin_ctzll((uint64_t)tile)), int_argument(range_length(rows)), \
        int_argument(range_length(depth))
    launch(job, "summarise_rows", padded / SUMMARY_ROWS * modular_group(device_traits(job->device)),
           1, ARGUMENTS(FACTOR, writes(scratch.summaries[side])));
    launch(job, "split_rows", padded / FRAGMENT_ROWS * WARP, steps_in(depth),
           ARGUMENTS(FACTOR, int_argument(side), reads(scratch.summaries[side]),
                     writes(scratch.planes[side])));
#undef FACTOR
}

static void multiply_planes(const struct modular_job *job, const struct blocking *block,
                            struct range planes)
{
    const struct modular_scratch *const scratch = &job->scratch;
    const int64_t tile = modular_tile(device_traits(job->device));
    const struct kernel_launch tiles = {
        .kernel = "multiply_planes",
        .groups = {block->rows[LEFT] / tile * (block->rows[RIGHT] / tile), range_length(planes)},
        .group = {MODULAR_MULTIPLY_GROUP, 1}};
    program_launch(job->device, job->kernels->program, &tiles,
                   ARGUMENTS(reads(scratch->planes[LEFT]), reads(scratch->planes[RIGHT]),
                             reads(scratch->verdicts), writes(scratch->products),
                             int_argument(block->rows[LEFT]),
                             int_argument(block->depth / FRAGMENT_DEPTH),
                             int_argument(planes.begin)));
}

/* The factors of `part` have been split. */
static void multiply_block(const struct modular_job *job, const struct product *part, int64_t steps)
{
    const struct modular_scratch *const scratch = &job->scratch;
    const struct device_matrix output = device_as_reals(part->output);
    const struct device_matrix earlier = part->beta != 0
                                             ? device_as_reals(part->earlier)
                                             : (struct device_matrix){.buffer = output.buffer};
    const struct blocking block = {
        {round_up(output.rows, MODULAR_CELL), round_up(output.cols, MODULAR_CELL)},
        steps * FRAGMENT_DEPTH};
#define BLOCK                                                                                      \
    reads(scratch->summaries[LEFT]), reads(scratch->summaries[RIGHT]), reads(scratch->products),   \
        writes(scratch->verdicts), writes(output), int_argument(output.rows),                      \
        int_argument(output.cols), int_argument(part->triangle), int_argument(part->diagonal)
    multiply_planes(job, &block, (struct range){MODULI, MODULAR_PLANES});
    launch(job, "check_cells",
           block.rows[LEFT] / MODULAR_CELL * modular_group(device_traits(job->device)),
           block.rows[RIGHT] / MODULAR_CELL, ARGUMENTS(BLOCK));
    const int64_t at_once = larger(modular_planes_in_time(job->device, &block), 1);
    for (int64_t i = 0; i * at_once < MODULI; i++)
        multiply_planes(job, &block, range_piece((struct range){0, MODULI}, at_once, i));
    launch(job, "rebuild_entries", block.rows[LEFT] / FRAGMENT_ROWS * WARP,
           divide_up(output.cols, FRAGMENT_COLS), ARGUMENTS(BLOCK, reads(earlier)));
#undef BLOCK
    if (device_traits(job->device)->arithmetic[DOUBLE].is_ieee)
        product_multiply_natively(job->device, job->kernels, part);
}

/* The ranges count reals. */
static struct product part_of(const struct modular_job *job, struct range rows, struct range cols,
                              struct range depth)
{
    struct product part = *job->product;
    const int64_t parts = reals_per_element(part.output.precision);
    const int64_t row = rows.begin / parts;
    const int64_t height = range_length(rows) / parts;
    part.first_rows[LEFT] += row;
    part.first_rows[RIGHT] += cols.begin;
    part.diagonal += row - cols.begin;
    part.output = device_block(part.output, row, cols.begin, height, range_length(cols));
    part.earlier = device_block(part.earlier, row, cols.begin, height, range_length(cols));
    if (depth.begin > part.depth.begin * parts) {
        part.earlier = part.output;
        part.beta = 1;
    }
    part.depth = (struct range){depth.begin / parts, depth.end / parts};
    part.partial_sums = (struct device_matrix){0};
    part.verdicts = job->scratch.verdicts;
    return part;
}

static bool misses_triangle(const struct product *part)
{
    return part->triangle == LOWER ? part->diagonal + part->output.rows <= 0
                                   : part->triangle == UPPER && part->diagonal >= part->output.cols;
}

void modular_multiply(struct device *device, const struct product_kernels *kernels,
                      const struct product *product)
{
    const int64_t parts = reals_per_element(product->output.precision);
    const struct range all_rows = {0, product->output.rows * parts};
    const struct range all_cols = {0, product->output.cols};
    const struct range all_depth = {product->depth.begin * parts, product->depth.end * parts};
    const struct modular_job job = {device, kernels, product,
                                    modular_scratch_for(device, &kernels->choice, product)};
    const struct blocking block = job.scratch.block;

    for (int64_t k = 0; k * block.depth < range_length(all_depth); k++) {
        const struct range depth = range_piece(all_depth, block.depth, k);
        int64_t split_cols = -1;
        for (int64_t i = 0; i * block.rows[LEFT] < all_rows.end; i++) {
            const struct range rows = range_piece(all_rows, block.rows[LEFT], i);
            const int64_t across = divide_up(all_cols.end, block.rows[RIGHT]);
            split_factor(&job, LEFT, rows, depth);
            /* Going back and forth reuses the last block of the right factor. */
            for (int64_t j = 0; j < across; j++) {
                const struct range cols =
                    range_piece(all_cols, block.rows[RIGHT], i % 2 ? across - 1 - j : j);
                const struct product part = part_of(&job, rows, cols, depth);
                if (misses_triangle(&part))
                    continue;
                if (cols.begin != split_cols)
                    split_factor(&job, RIGHT, cols, depth);
                split_cols = cols.begin;
                multiply_block(&job, &part, steps_in(depth));
            }
        }
    }
}
