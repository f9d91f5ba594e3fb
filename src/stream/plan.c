#include "stream/plan.h"

#include "base/arithmetic.h"
#include "matrix/batch.h"

enum {
    /* Shorter runs of memory copy slowly, and shallower launches mostly move the output about. */
    LEAST_USEFUL_WIDTH = 256,
    HEAD_START_SLICES = 4
};

int64_t plan_bytes(const struct plan *plan)
{
    int64_t total = 0;
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        total += plan->bytes[slot];
    return total;
}

static int64_t extent(const struct plan *plan, enum side side)
{
    return range_length(plan->region.along[side]);
}

enum side plan_kept_side(const struct plan *plan)
{
    return extent(plan, LEFT) <= extent(plan, RIGHT) ? LEFT : RIGHT;
}

int64_t plan_head_start_slice(const struct plan *plan)
{
    return round_up(divide_up(plan->head_start, HEAD_START_SLICES),
                    plan->limits.kernel.code.depth_step);
}

static int64_t cut_unit(const struct plan *plan)
{
    return kernel_cut_unit(&plan->limits.kernel.code);
}

static int64_t halve(int64_t width, int64_t unit)
{
    return round_up(divide_up(width, 2), width > unit ? unit : 1);
}

/* Pieces of about `wanted`, but equal: a sliver left over would cost as many launches as any. */
static int64_t even_width(int64_t whole, int64_t wanted, int64_t most_pieces)
{
    return divide_up(whole, clamp((whole + wanted / 2) / wanted, 1, most_pieces));
}

/* Each index of the panel moves `elements` elements. */
static int64_t panel_width(const struct plan *plan, int64_t whole, int64_t elements)
{
    const struct kernel_choice *const kernel = &plan->limits.kernel;
    const int64_t bytes = elements * element_bytes(plan->call.precision);
    const int64_t least = larger(kernel->panel_least_kib * KIB / bytes, LEAST_USEFUL_WIDTH);
    const int64_t width = smaller(even_width(whole, least, kernel->panels),
                                  larger(kernel->panel_most_mib * MIB / bytes, 1));
    return smaller(round_up(width, cut_unit(plan)), smaller(whole, LONGEST_RUN));
}

/* Sizes the buffers, and tells whether they are within the limits. */
static bool fits(struct plan *plan)
{
    const struct limits *const limits = &plan->limits;
    const struct kernel_code *const code = &limits->kernel.code;
    const enum precision precision = plan->call.precision;
    const int64_t parts = reals_per_element(precision);
    const int64_t terms = plan->schedule == SCHEDULE_STRIPS ? term_count(plan->call.routine) : 1;
    plan->pitch = terms * round_up(plan->depth, code->depth_step);

    const int64_t output =
        larger(plan->panel[LEFT] * plan->block[RIGHT], plan->panel[RIGHT] * plan->block[LEFT]);
    int64_t input = larger(plan->panel[LEFT], plan->panel[RIGHT]) * plan->depth;
    input =
        larger(input, larger(plan->block[LEFT], plan->block[RIGHT]) * plan_head_start_slice(plan));
    input = larger(input, plan->call.routine == TRSM ? output : 0);
    plan->bytes[HEAD_START] =
        plan->head_start ? plan->block[LEFT] * plan->block[RIGHT] * element_bytes(precision) : 0;
    for (enum slot slot = FIRST_INPUT; slot < PACKED_LEFT; slot++)
        plan->bytes[slot] = (slot < FIRST_OUTPUT ? input : output) * element_bytes(precision);

    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        plan->bytes[PACKED_LEFT + side] =
            plan->direct
                ? 0
                : kernel_packed_factor_bytes(code, precision, side, plan->block[side], plan->pitch);
    const int64_t partial_sums =
        smaller(SPLIT_ROUNDS * limits_full_launch(limits), output * parts * plan->pitch);
    plan->bytes[PARTIAL_SUMS] = smaller(partial_sums * element_bytes(real_precision(precision)),
                                        smaller(limits->budget / 16, limits->largest_buffer));

    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (plan->bytes[slot] > limits->largest_buffer)
            return false;
    return plan->bytes[PACKED_RIGHT] <= limits->largest_packed_right &&
           plan_bytes(plan) <= limits->budget;
}

/* The output is nearly all that moves, and it moves best in whole columns. */
static bool is_flat(const struct plan *plan)
{
    enum { FLAT_RATIO = 32 };
    return call_depth(&plan->call) * FLAT_RATIO <= smaller(extent(plan, LEFT), extent(plan, RIGHT));
}

static bool plan_blocks(struct plan *plan, bool is_deep)
{
    const int64_t k = call_depth(&plan->call);
    int64_t *const block = plan->block;
    plan->schedule = SCHEDULE_BLOCKS;
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        block[side] = smaller(extent(plan, side), LONGEST_RUN);
    plan->depth = smaller(k, LONGEST_RUN);

    /* Cut the longest direction even if it fits, so that the stages overlap. */
    enum side wide = block[LEFT] > block[RIGHT] ? LEFT : RIGHT;
    if (is_deep || k > block[wide])
        plan->depth = panel_width(plan, k, block[LEFT] + block[RIGHT]);
    else if (is_flat(plan))
        block[RIGHT] = panel_width(plan, extent(plan, RIGHT), block[LEFT]);
    else if (plan->direct)
        block[wide] = panel_width(plan, extent(plan, wide), k + block[other_side(wide)]);

    for (;;) {
        plan->panel[LEFT] = block[LEFT];
        plan->panel[RIGHT] = block[RIGHT];
        wide = block[LEFT] > block[RIGHT] ? LEFT : RIGHT;
        if (fits(plan) && plan->bytes[FIRST_INPUT] <= 2 * plan->limits.kernel.panel_most_mib * MIB)
            return true;
        /* Wide blocks spare uploads, so depth gives way first. */
        const int64_t step = plan->limits.kernel.code.depth_step;
        if (plan->depth > step && plan->depth * 8 > block[wide])
            plan->depth = halve(plan->depth, step);
        else if (block[wide] > 1)
            block[wide] = halve(block[wide], cut_unit(plan));
        else
            return false;
    }
}

/* Whether multiplying takes at least three quarters as long as uploading. */
static bool is_heavy(const struct plan *plan)
{
    const enum precision precision = plan->call.precision;
    const int64_t m = extent(plan, LEFT);
    const int64_t n = extent(plan, RIGHT);
    const int64_t operations = 2 * m * n * real_multiply_adds(precision);
    return 4 * operations / (3 * (m + n) * element_bytes(precision)) >=
           plan->limits.operations_per_byte;
}

/* Early strips are small, so a device that computes about as fast as it is fed starts out idle and
   then falls behind. Slices of k give it work in proportion to the bytes from the first one on. */
static void add_head_start(struct plan *plan)
{
    const int64_t depth =
        round_down(plan->depth * plan->limits.kernel.head_start_quarters / 4, cut_unit(plan));
    const int64_t longer_side = larger(extent(plan, LEFT), extent(plan, RIGHT));
    const int64_t shorter_side = smaller(extent(plan, LEFT), extent(plan, RIGHT));
    const bool is_one_block =
        plan->block[LEFT] == extent(plan, LEFT) && plan->block[RIGHT] == extent(plan, RIGHT);
    if (plan->call.routine != GEMM || !is_one_block || !is_heavy(plan) ||
        depth < HEAD_START_SLICES * (int64_t)LEAST_USEFUL_WIDTH ||
        2 * smaller(plan->depth, shorter_side) < longer_side)
        return;
    struct plan with = *plan;
    with.head_start = depth;
    if (fits(&with))
        *plan = with;
}

static bool plan_strips(struct plan *plan)
{
    const enum side kept = plan_kept_side(plan);
    const int64_t unit = cut_unit(plan);
    int64_t *const block = plan->block;
    plan->schedule = SCHEDULE_STRIPS;
    plan->depth = call_depth(&plan->call);
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        block[side] = smaller(extent(plan, side), LONGEST_RUN);

    for (;;) {
        for (enum side side = LEFT; side < SIDE_COUNT; side++)
            plan->panel[side] =
                panel_width(plan, block[side], plan->depth + block[other_side(side)]);
        if (fits(plan)) {
            add_head_start(plan);
            return true;
        }
        /* The passing side is uploaded once for each block of the kept side, whatever its own. */
        const enum side passing = other_side(kept);
        const enum side side = block[passing] > larger(block[kept] / 2, unit) ? passing : kept;
        if (block[side] <= unit)
            return false;
        block[side] = halve(block[side], unit);
    }
}

/* No result of trmm is complete before a block of B has gone up whole. So where the triangle can
   stay packed, narrow blocks pass by it, and come back while the next ones go up. */
static bool plan_packed_triangle(struct plan *plan, enum side side)
{
    const enum side free_side = other_side(side);
    plan->block[free_side] = plan->panel[free_side] =
        panel_width(plan, extent(plan, free_side), 2 * plan->depth);
    plan->block[side] = plan->depth;
    /* Most launches meet a panel that is already there, and move only their output. */
    const int64_t half = halve(plan->depth, cut_unit(plan));
    plan->panel[side] =
        larger(panel_width(plan, plan->depth, plan->depth),
               smaller(panel_width(plan, plan->depth, plan->block[free_side]), half));
    return plan->panel[side] < plan->depth && fits(plan);
}

static bool plan_triangle(struct plan *plan)
{
    const struct kernel_code *const code = &plan->limits.kernel.code;
    const enum side side = call_structured_side(&plan->call);
    const enum side free_side = other_side(side);
    const int64_t order = call_depth(&plan->call);
    const int64_t unit = cut_unit(plan);
    if (order > LONGEST_RUN)
        return false;
    plan->schedule = SCHEDULE_TRIANGLE;
    plan->depth = order;
    if (plan->call.routine == TRMM && plan_packed_triangle(plan, side))
        return true;

    /* The triangle goes up again for each block, which matters little once blocks are this wide. */
    int64_t width = larger(panel_width(plan, extent(plan, free_side), 2 * order), 2 * order);
    width = smaller(even_width(extent(plan, free_side), width, INT64_MAX), LONGEST_RUN);
    int64_t rows = plan->call.routine == TRSM ? smaller(code->solve_rows, order)
                                              : panel_width(plan, order, order + width);
    for (;;) {
        plan->block[side] = plan->panel[side] = rows;
        plan->block[free_side] = width;
        plan->panel[free_side] =
            plan->call.routine == TRSM ? 1 : panel_width(plan, width, order + rows);
        if (fits(plan))
            return true;
        /* Past this point it is cheaper to cut the triangle itself, which the caller does. */
        if (width <= order / 2 && order > unit)
            return false;
        if (rows > code->depth_step && rows * 4 > width)
            rows = halve(rows, code->depth_step);
        else if (width > 1)
            width = halve(width, unit);
        else
            return false;
    }
}

bool plan_make(struct plan *plan, const struct call *call, struct region region,
               const struct limits *limits)
{
    if (is_batch(call)) {
        const struct call product = batch_product(call, 0);
        const bool fits = plan_make(plan, &product, call_region(&product), limits);
        plan->call = *call;
        plan->region = region;
        return fits;
    }
    *plan = (struct plan){.call = *call, .region = region, .limits = *limits};
    if (is_triangular(call->routine))
        return plan_triangle(plan);

    const struct shape shape = {GEMM, call->precision, extent(plan, LEFT), extent(plan, RIGHT),
                                call_depth(call)};
    const bool is_deep = shape_is_deep(&shape);
    plan->direct = kernel_is_direct(&limits->kernel, &shape);

    struct plan strips = *plan;
    const bool has_blocks = plan_blocks(plan, is_deep);
    if (plan->direct || is_deep || is_flat(plan) || shape.k > LONGEST_RUN || !plan_strips(&strips))
        return has_blocks;
    /* Strips upload one factor again for each kept block; blocks upload both for each block. */
    const enum side kept = plan_kept_side(plan);
    if (!has_blocks || 2 * strips.block[kept] >= plan->block[kept])
        *plan = strips;
    return true;
}
