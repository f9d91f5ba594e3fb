#include "device/product.h"

#include "base/arithmetic.h"
#include "device/modular.h"
#include "device/modular_choice.h"
#include "device/modular_scratch.h"

static struct kernel_argument pointer_to(struct kernel_argument matrix)
{
    matrix.is_pointer_only = true;
    return matrix;
}

static struct kernel_argument pair_argument(struct scalar value)
{
    return (struct kernel_argument){.kind = ARGUMENT_PAIR, .pair = value};
}

/* SOURCE_PARAMETERS of kernels/common.cl. */
#define SOURCE(matrix, scale)                                                                      \
    pointer_to(reads(matrix)), int_argument((matrix).first), int_argument((matrix).rows),          \
        int_argument((matrix).cols), int_argument((matrix).transposed ? (matrix).stride : 1),      \
        int_argument((matrix).transposed ? 1 : (matrix).stride),                                   \
        int_argument((matrix).conjugated), pair_argument(scale)

/* Covers `width` x `height` work-items with whole groups. */
static struct kernel_launch covering(const char *kernel, int64_t width, int64_t height,
                                     int64_t group_width, int64_t group_height)
{
    return (struct kernel_launch){
        .kernel = kernel,
        .groups = {divide_up(width, group_width), divide_up(height, group_height)},
        .group = {group_width, group_height}};
}

/* Kernels count in the real product; see kernels/common.cl. */
static int64_t real_depth(const struct product_kernels *kernels, int64_t depth)
{
    return depth * reals_per_element(kernels->program->precision);
}

static int64_t real_rows(const struct product_kernels *kernels, enum side side, int64_t rows)
{
    return side == LEFT ? real_depth(kernels, rows) : rows;
}

void product_pack(struct device *device, const struct product_kernels *kernels, enum side side,
                  const struct factor *piece, const struct packed_factors *packed,
                  int64_t first_row, int64_t first_depth)
{
    const struct kernel_code *const code = &kernels->choice.code;
    const struct device_matrix source = piece->matrix;
    const int64_t tile = kernel_tile(code, side);
    const int64_t slab = kernel_slab_depth(code);
    const int64_t pitch = real_depth(kernels, packed->pitch);
    const int64_t tiles = divide_up(real_rows(kernels, side, source.rows), tile);
    const int64_t slabs = real_depth(kernels, round_up(source.cols, code->depth_step)) / slab;
    const int64_t first =
        real_rows(kernels, side, first_row) * pitch + real_depth(kernels, first_depth) * tile;

    modular_forget_rows(device, side, real_rows(kernels, side, first_row));

    /* Where the source runs along k and a slab holds little of that, the group must too. */
    const int64_t vectors = tiles * tile * slab / kernel_pack_vector(code, source.precision, side);
    const bool is_tall = (source.transposed && slab < 8) || vectors < 32;
    const int64_t group_width = smaller(code->pack_group, is_tall ? 4 : 64);
    const struct kernel_launch launch =
        covering(side == LEFT ? "pack_left" : "pack_right", vectors,
                 divide_up(slabs, code->pack_items), group_width, code->pack_group / group_width);
    program_launch(device, kernels->program, &launch,
                   ARGUMENTS(SOURCE(source, piece->scale), int_argument(first), int_argument(pitch),
                             int_argument(tiles), int_argument(slabs),
                             pointer_to(writes(packed->buffers[side]))));
}

/* A launch lasts as long as the busiest compute unit's walk along k. Where the tiles are too few to
   fill the units, or fill them unevenly, splitting k among more work-groups shortens that. */
static int64_t best_slice_count(int64_t compute_units, int64_t groups_per_unit, int64_t tiles,
                                int64_t depth, int64_t most)
{
    int64_t best = 1;
    int64_t best_time = INT64_MAX;
    for (int64_t slices = 1; slices <= smaller(most, depth / LEAST_SLICE_DEPTH); slices++) {
        const int64_t rounds = larger(divide_up(tiles * slices, compute_units), groups_per_unit);
        const int64_t time = rounds * (depth / slices + (slices > 1 ? LEAST_SLICE_DEPTH : 0));
        if (time < best_time) {
            best = slices;
            best_time = time;
        }
    }
    return best;
}

/* Multiplies over `depth`, in reals, into `target`, which has a plane for each slice. */
static void launch_multiply(struct device *device, const struct product_kernels *kernels,
                            const struct product *product, struct kernel_launch launch,
                            struct device_matrix target, struct range depth, int64_t slice_depth)
{
    const struct device_matrix earlier =
        product->beta != 0 ? device_as_reals(product->earlier) : device_columns(target, 0, 0);
#define OUTPUT                                                                                     \
    writes(target), int_argument(target.rows), int_argument(product->output.cols),                 \
        int_argument(product->triangle), int_argument(product->diagonal), reads(earlier),          \
        real_argument(product->beta), int_argument(depth.begin), int_argument(depth.end),          \
        int_argument(slice_depth)
    const struct factor *const factors = product->unpacked;
    if (factors) {
        program_launch(device, kernels->program, &launch,
                       ARGUMENTS(SOURCE(factors[LEFT].matrix, factors[LEFT].scale),
                                 SOURCE(factors[RIGHT].matrix, factors[RIGHT].scale), OUTPUT));
        return;
    }
    const struct kernel_code *const code = &kernels->choice.code;
    const struct packed_factors *const packed = product->packed;
    const struct kernel_argument verdicts = kernel_family(code)->is_modular
                                                ? reads(product->verdicts)
                                                : (struct kernel_argument){.kind = ARGUMENT_END};
    program_launch(
        device, kernels->program, &launch,
        ARGUMENTS(
            pointer_to(reads(packed->buffers[LEFT])), pointer_to(reads(packed->buffers[RIGHT])),
            int_argument(real_depth(kernels, packed->pitch)),
            int_argument(real_depth(kernels, product->first_rows[LEFT]) / kernel_tile(code, LEFT)),
            int_argument(product->first_rows[RIGHT] / kernel_tile(code, RIGHT)), OUTPUT, verdicts));
#undef OUTPUT
}

/* One launch over `depth`, in reals, and one more to add up its planes if it splits that. */
static void multiply_over(struct device *device, const struct product_kernels *kernels,
                          const struct product *product, struct range depth)
{
    const struct kernel_code *const code = &kernels->choice.code;
    const struct device_matrix output = device_as_reals(product->output);
    const bool is_direct = product->unpacked;
    const int64_t direct_tile = code->direct_group * code->direct_items;
    const int64_t tiles =
        divide_up(output.rows, is_direct ? direct_tile : kernel_tile(code, LEFT)) *
        divide_up(output.cols, is_direct ? direct_tile : kernel_tile(code, RIGHT));
    const int64_t group =
        is_direct ? code->direct_group * code->direct_group : kernel_group_size(code);

    const int64_t plane_size = output.rows * output.cols;
    const int64_t room = product->partial_sums.rows * element_bytes(SINGLE);
    const int64_t wanted = best_slice_count(
        device_traits(device)->identity.compute_units, kernels->choice.groups_per_unit, tiles,
        range_length(depth), room / (plane_size * element_bytes(output.precision)));
    const int64_t slice_depth = round_up(divide_up(range_length(depth), wanted), code->depth_step);
    const int64_t slices = divide_up(range_length(depth), slice_depth);
    const struct device_matrix planes = {product->partial_sums.buffer, output.precision,
                                         .stride = output.rows, .rows = output.rows,
                                         .cols = slices * output.cols};

    launch_multiply(device, kernels, product,
                    covering(is_direct ? "direct" : "multiply", tiles * group, slices, group, 1),
                    slices > 1 ? planes : output, depth, slice_depth);
    if (slices == 1)
        return;
    const struct kernel_launch sum = covering("sum_planes", plane_size, 1, code->pack_group, 1);
    program_launch(device, kernels->program, &sum,
                   ARGUMENTS(pointer_to(reads(planes)), int_argument(slices), writes(output),
                             int_argument(output.rows), int_argument(output.cols),
                             int_argument(product->triangle), int_argument(product->diagonal)));
}

void product_multiply_natively(struct device *device, const struct product_kernels *kernels,
                               const struct product *product)
{
    const int64_t depth_step = kernels->choice.code.depth_step;
    const int64_t end =
        product->unpacked ? product->depth.end : round_up(product->depth.end, depth_step);
    const struct range depth = {real_depth(kernels, product->depth.begin),
                                real_depth(kernels, end)};

    const struct device_matrix output = device_as_reals(product->output);
    const int64_t gflops =
        modular_native_gflops(kernels, device_profile(device)->rates.gflops[output.precision]);
    const int64_t in_time = gflops * LONGEST_LAUNCH_NANOSECONDS / (2 * output.rows * output.cols);
    const int64_t launches =
        divide_up(range_length(depth), clamp(in_time, 1, kernels->choice.launch_depth));
    const int64_t each = round_up(divide_up(range_length(depth), launches), depth_step);

    struct product rest = *product;
    for (int64_t i = 0; i * each < range_length(depth); i++) {
        multiply_over(device, kernels, &rest, range_piece(depth, each, i));
        rest.earlier = rest.output;
        rest.beta = 1;
    }
}

void product_multiply(struct device *device, const struct product_kernels *kernels,
                      const struct product *product)
{
    (modular_takes(kernels, product) ? modular_multiply
                                     : product_multiply_natively)(device, kernels, product);
}

int64_t product_scratch_bytes(const struct device *device, const struct product_kernels *kernels)
{
    return kernel_family(&kernels->choice.code)->is_modular ? modular_scratch_bytes(device) : 0;
}

void product_solve(struct device *device, const struct product_kernels *kernels,
                   const struct block_solve *solve)
{
    const struct kernel_code *const code = &kernels->choice.code;
    const struct device_matrix given = solve->given;
    const struct device_matrix alarm =
        solve->screen.most > 0 ? solve->alarm : device_columns(solve->output, 0, 0);
    const struct kernel_launch launch = {.kernel = "solve",
                                         .groups = {divide_up(given.rows, code->solve_cols), 1},
                                         .group = {code->solve_rows, 1}};
    program_launch(
        device, kernels->program, &launch,
        ARGUMENTS(SOURCE(solve->triangle, SCALAR_ONE), reads(given), writes(solve->output),
                  int_argument(given.rows), int_argument(given.transposed),
                  int_argument(solve->subtracts_output), pair_argument(solve->alpha),
                  int_argument(solve->is_lower), int_argument(solve->is_unit), writes(alarm),
                  real_argument(solve->screen.least), real_argument(solve->screen.most)));
}
