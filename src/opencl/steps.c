#include "opencl/steps.h"

#include "base/arithmetic.h"

#include <string.h>

/* Display drivers reset a device whose kernel runs for long. */
#define LONGEST_LAUNCH_SECONDS 0.1

/* An output that the caches could hold is better left in them for the program. */
#define STREAM_OUTPUTS_FROM (4 * MIB)

/* Staging through the cache spares the memory bus, but each thread is slower at it. */
enum { THREADS_TO_STAGE_IN_CACHE = 12 };

/* A launch being put together. The arguments follow the parameter lists of kernels/. */
struct builder {
    const struct step_context *context;
    struct launch launch;
    unsigned slots;
};

static void begin(struct builder *builder, const struct step_context *context,
                  enum kernel_name name)
{
    builder->context = context;
    builder->launch.kernel = context->program->kernels[name];
    builder->launch.argument_count = 0;
    builder->slots = 0;
}

static void pass(struct builder *builder, const void *value, size_t size)
{
    struct argument *const argument = &builder->launch.arguments[builder->launch.argument_count++];
    argument->size = size;
    memcpy(&argument->value, value, size);
}

static void pass_int(struct builder *builder, int64_t value)
{
    pass(builder, &(cl_int){(cl_int)value}, sizeof(cl_int));
}

static void pass_slot(struct builder *builder, enum slot slot)
{
    pass(builder, &builder->context->buffers->memory[slot], sizeof(cl_mem));
    builder->slots |= 1U << slot;
}

static void pass_pair(struct builder *builder, struct scalar value)
{
    const enum precision pair = real_precision(builder->context->program->precision) == SINGLE
                                    ? SINGLE_COMPLEX
                                    : DOUBLE_COMPLEX;
    union element element;
    scalar_store(pair, &element, value);
    pass(builder, &element, (size_t)element_bytes(pair));
}

static void pass_source(struct builder *builder, const struct source *source)
{
    pass_slot(builder, source->slot);
    pass_int(builder, source->rows);
    pass_int(builder, source->depth);
    pass_int(builder, source->row_stride);
    pass_int(builder, source->depth_stride);
    pass_int(builder, source->conjugated);
    pass_pair(builder, source->scale);
}

/* Covers `width` x `height` work-items with whole groups. */
static bool launch(struct builder *builder, int64_t width, int64_t height, int64_t group_width,
                   int64_t group_height)
{
    struct launch *const made = &builder->launch;
    made->global[0] = (size_t)round_up(width, group_width);
    made->global[1] = (size_t)round_up(height, group_height);
    made->local[0] = (size_t)group_width;
    made->local[1] = (size_t)group_height;
    return pipeline_launch(builder->context->pipeline, made, builder->slots);
}

/* Kernels count in the real product; see kernels/common.cl. */
static int64_t real_depth(const struct step_context *context, int64_t depth)
{
    return depth * reals_per_element(context->program->precision);
}

static int64_t real_rows(const struct step_context *context, enum side side, int64_t rows)
{
    return side == LEFT ? real_depth(context, rows) : rows;
}

static bool take_pack(const struct step_context *context, const struct pack_step *step)
{
    const struct kernel_code *const code = &context->program->code;
    const int64_t tile = kernel_tile(code, step->side);
    const int64_t slab = kernel_slab_depth(code);
    const int64_t pitch = real_depth(context, context->plan->pitch);
    const int64_t tiles = divide_up(real_rows(context, step->side, step->source.rows), tile);
    const int64_t slabs =
        real_depth(context, round_up(step->source.depth, code->depth_step)) / slab;

    struct builder builder;
    begin(&builder, context, step->side == LEFT ? KERNEL_PACK_LEFT : KERNEL_PACK_RIGHT);
    pass_source(&builder, &step->source);
    pass_int(&builder, real_rows(context, step->side, step->first_row) * pitch +
                           real_depth(context, step->first_depth) * tile);
    pass_int(&builder, pitch);
    pass_int(&builder, tiles);
    pass_int(&builder, slabs);
    pass_slot(&builder, PACKED_LEFT + step->side);

    /* Where the source runs along k and a slab holds little of that, the group must too. */
    const int64_t vectors =
        tiles * tile * slab / kernel_pack_vector(code, context->program->precision, step->side);
    const bool is_tall = (step->source.row_stride != 1 && slab < 8) || vectors < 32;
    const int64_t group_width = smaller(code->pack_group, is_tall ? 4 : 64);
    return launch(&builder, vectors, divide_up(slabs, code->pack_items), group_width,
                  code->pack_group / group_width);
}

static bool add_up_planes(const struct step_context *context, int64_t planes, int64_t size,
                          enum slot output)
{
    struct builder builder;
    begin(&builder, context, KERNEL_SUM_PLANES);
    pass_slot(&builder, PARTIAL_SUMS);
    pass_int(&builder, planes);
    pass_slot(&builder, output);
    pass_int(&builder, size);
    return launch(&builder, size, 1, context->program->code.pack_group, 1);
}

static void begin_multiply(struct builder *builder, const struct step_context *context,
                           const struct multiply_step *step)
{
    const struct plan *const plan = context->plan;
    begin(builder, context, plan->direct ? KERNEL_DIRECT : KERNEL_MULTIPLY);
    if (plan->direct) {
        pass_source(builder, &step->unpacked[LEFT]);
        pass_source(builder, &step->unpacked[RIGHT]);
        return;
    }
    pass_slot(builder, PACKED_LEFT);
    pass_slot(builder, PACKED_RIGHT);
    pass_int(builder, real_depth(context, plan->pitch));
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        pass_int(builder, real_rows(context, side, step->rows[side].begin) /
                              kernel_tile(&context->program->code, side));
}

/* A launch lasts as long as the busiest compute unit's walk along k. Where the tiles are too few to
   fill the units, or fill them unevenly, splitting k among more work-groups shortens that. */
static int64_t best_slice_count(const struct limits *limits, int64_t tiles, int64_t depth,
                                int64_t most)
{
    int64_t best = 1;
    int64_t best_time = INT64_MAX;
    for (int64_t slices = 1; slices <= smaller(most, depth / LEAST_SLICE_DEPTH); slices++) {
        const int64_t rounds = larger(divide_up(tiles * slices, limits->compute_units),
                                      limits->kernel.groups_per_unit);
        const int64_t time = rounds * (depth / slices + (slices > 1 ? LEAST_SLICE_DEPTH : 0));
        if (time < best_time) {
            best = slices;
            best_time = time;
        }
    }
    return best;
}

/* One launch over `depth`, in reals. */
static bool multiply_over(const struct step_context *context, const struct multiply_step *step,
                          struct range depth, struct earlier_sums earlier)
{
    const struct plan *const plan = context->plan;
    const struct kernel_code *const code = &context->program->code;
    const int64_t direct_tile = code->direct_group * code->direct_items;
    const int64_t rows = real_rows(context, LEFT, range_length(step->rows[LEFT]));
    const int64_t cols = range_length(step->rows[RIGHT]);
    const int64_t tiles = divide_up(rows, plan->direct ? direct_tile : kernel_tile(code, LEFT)) *
                          divide_up(cols, plan->direct ? direct_tile : kernel_tile(code, RIGHT));
    const int64_t group =
        plan->direct ? code->direct_group * code->direct_group : kernel_group_size(code);

    const int64_t plane_bytes = rows * cols * element_bytes(real_precision(plan->call.precision));
    const int64_t wanted = best_slice_count(&plan->limits, tiles, range_length(depth),
                                            plan->bytes[PARTIAL_SUMS] / plane_bytes);
    const int64_t slice_depth = round_up(divide_up(range_length(depth), wanted), code->depth_step);
    const int64_t slices = divide_up(range_length(depth), slice_depth);

    struct builder builder;
    begin_multiply(&builder, context, step);
    pass_slot(&builder, slices > 1 ? PARTIAL_SUMS : step->output);
    pass_int(&builder, rows);
    pass_int(&builder, cols);
    pass_slot(&builder, earlier.stride ? earlier.slot : step->output);
    pass_int(&builder, real_rows(context, LEFT, earlier.first));
    pass_int(&builder, real_rows(context, LEFT, earlier.stride));
    pass_int(&builder, depth.begin);
    pass_int(&builder, depth.end);
    pass_int(&builder, slice_depth);
    return launch(&builder, tiles * group, slices, group, 1) &&
           (slices == 1 || add_up_planes(context, slices, rows * cols, step->output));
}

static bool take_multiply(const struct step_context *context, const struct multiply_step *step)
{
    const struct plan *const plan = context->plan;
    const int64_t depth_step = context->program->code.depth_step;
    const int64_t end = plan->direct ? step->depth.end : round_up(step->depth.end, depth_step);
    const struct range depth = {real_depth(context, step->depth.begin), real_depth(context, end)};

    const int64_t gflops = context->profile->rates.gflops[real_precision(plan->call.precision)];
    const int64_t operations_per_depth = 2 *
                                         real_rows(context, LEFT, range_length(step->rows[LEFT])) *
                                         range_length(step->rows[RIGHT]);
    const int64_t in_time = gflops * (int64_t)(LONGEST_LAUNCH_SECONDS * 1e9) / operations_per_depth;
    const int64_t launches =
        divide_up(range_length(depth), clamp(in_time, 1, plan->limits.kernel.launch_depth));
    const int64_t each = round_up(divide_up(range_length(depth), launches), depth_step);

    for (int64_t i = 0; i * each < range_length(depth); i++)
        if (!multiply_over(context, step, range_piece(depth, each, i),
                           i == 0 ? step->earlier : own_sums(step)))
            return false;
    return true;
}

static bool take_solve(const struct step_context *context, const struct solve_step *step)
{
    const struct kernel_code *const code = &context->program->code;
    const struct view *const triangle = &context->plan->call.factor[step->side];
    struct builder builder;
    begin(&builder, context, KERNEL_SOLVE);
    pass_source(&builder, &step->triangle);
    pass_source(&builder, &step->right_hand_sides);
    pass_slot(&builder, step->output);
    pass_int(&builder, step->output_is_zero);
    pass_pair(&builder, context->plan->call.alpha);
    pass_int(&builder, triangle->stored == LOWER);
    pass_int(&builder, triangle->structure == UNIT_TRIANGULAR);
    const int64_t groups = divide_up(step->right_hand_sides.rows, code->solve_cols);
    return launch(&builder, groups * code->solve_rows, 1, code->solve_rows, 1);
}

static bool take_upload(const struct step_context *context, const struct upload_step *step)
{
    const struct transfer transfer = {
        .buffer = context->buffers->memory[step->slot],
        .view = step->view,
        .is_upload = true,
        .streaming =
            context->profile->transfer.streaming || pool_size() < THREADS_TO_STAGE_IN_CACHE,
        .screen = screen_for_operands(&context->plan->call, context->flushes_subnormals)};
    return pipeline_transfer(context->pipeline, &transfer, 1U << step->slot);
}

static bool take_download(const struct step_context *context, const struct download_step *step)
{
    const struct call *const call = &context->plan->call;
    const struct transfer transfer = {.buffer = context->buffers->memory[step->slot],
                                      .view = call_block(call, &step->region),
                                      .streaming = view_bytes(&call->out) >= STREAM_OUTPUTS_FROM,
                                      .alpha = step->alpha,
                                      .beta = call->beta,
                                      .last_column_first = step->last_column_first};
    return pipeline_transfer(context->pipeline, &transfer, 1U << step->slot);
}

bool take_step(void *context, const struct step *step)
{
    const struct step_context *const steps = context;
    if (steps->skipped_kinds >> step->kind & 1)
        return true;
    switch (step->kind) {
    case STEP_UPLOAD:
        return take_upload(steps, &step->upload);
    case STEP_PACK:
        return take_pack(steps, &step->pack);
    case STEP_MULTIPLY:
        return take_multiply(steps, &step->multiply);
    case STEP_SOLVE:
        return take_solve(steps, &step->solve);
    default:
        return take_download(steps, &step->download);
    }
}
