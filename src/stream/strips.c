/* Panels of the two factors go up in turn. Each completes the strip of the output that it makes
   with the other side's earlier panels, so multiplying and downloading start almost at once. */
#include "base/arithmetic.h"
#include "stream/walk.h"

/* `packed` covers the rows of each factor that are in its packed buffer. */
static void finish_strip(struct walk *walk, const struct region *packed, struct region strip)
{
    const struct plan *const plan = walk->plan;
    strip = call_trim(&plan->call, strip);
    if (region_is_empty(&strip))
        return;
    struct multiply_step multiply = {.depth = {plan->head_start, plan->pitch},
                                     .output = walk_next_output(walk)};
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        const int64_t origin = packed->along[side].begin;
        const int64_t tile = kernel_tile(&plan->limits.kernel.code, side);
        multiply.rows[side] = (struct range){round_down(strip.along[side].begin - origin, tile),
                                             strip.along[side].end - origin};
        strip.along[side].begin = origin + multiply.rows[side].begin;
    }
    if (plan->head_start > 0)
        multiply.earlier = (struct earlier_sums){
            HEAD_START, multiply.rows[LEFT].begin + multiply.rows[RIGHT].begin * plan->block[LEFT],
            plan->block[LEFT]};
    walk_step(walk, &(struct step){STEP_MULTIPLY, .multiply = multiply});
    walk_download(walk, multiply.output, strip);
}

/* Nothing is left to overlap the last downloads, so they are made short. */
static void finish_last_strip(struct walk *walk, const struct region *packed, struct region strip,
                              enum side long_side)
{
    enum { MOST_PARTS = 4 };
    const struct limits *const limits = &walk->plan->limits;
    const struct range whole = strip.along[long_side];
    const int64_t size = range_length(strip.along[LEFT]) * range_length(strip.along[RIGHT]);
    const int64_t parts = clamp(2 * size / larger(limits_full_launch(limits), 1), 1, MOST_PARTS);
    const int64_t width = round_up(divide_up(range_length(whole), parts),
                                   kernel_tile(&limits->kernel.code, long_side));
    for (int64_t i = 0; i < parts; i++) {
        strip.along[long_side] = range_piece(whole, width, i);
        finish_strip(walk, packed, strip);
    }
}

static bool is_all_packed(const struct region *packed, const struct region *block)
{
    return packed->along[LEFT].end == block->along[LEFT].end &&
           packed->along[RIGHT].end == block->along[RIGHT].end;
}

/* Keeps the packed part square, which makes the most work ready for each byte sent. On a tie in a
   triangle, the side whose strip is empty goes first, and the other then covers the diagonal. */
static enum side side_to_load(const struct call *call, const struct region *packed,
                              const struct region *block)
{
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        if (packed->along[side].end == block->along[side].end)
            return other_side(side);
    const int64_t lead = range_length(packed->along[LEFT]) - range_length(packed->along[RIGHT]);
    return lead > 0 || (lead == 0 && call->out.stored == LOWER) ? RIGHT : LEFT;
}

static void finish_block(struct walk *walk, struct region *packed, const struct region *block)
{
    const struct plan *const plan = walk->plan;
    while (walk->going && !is_all_packed(packed, block)) {
        const enum side side = side_to_load(&plan->call, packed, block);
        struct range *const so_far = &packed->along[side];
        struct region strip = *packed;
        strip.along[side] =
            range_piece((struct range){so_far->end, block->along[side].end}, plan->panel[side], 0);
        walk_load(walk, side, strip.along[side], (struct range){plan->head_start, plan->depth},
                  range_length(*so_far));
        so_far->end = strip.along[side].end;
        if (is_all_packed(packed, block))
            finish_last_strip(walk, packed, strip, other_side(side));
        else
            finish_strip(walk, packed, strip);
    }
}

static void make_head_start(struct walk *walk)
{
    const struct plan *const plan = walk->plan;
    const int64_t slice = plan_head_start_slice(plan);
    struct multiply_step multiply = {.rows = {{0, plan->block[LEFT]}, {0, plan->block[RIGHT]}},
                                     .output = HEAD_START};
    for (int64_t i = 0; i * slice < plan->head_start; i++) {
        multiply.depth = range_piece((struct range){0, plan->head_start}, slice, i);
        for (enum side side = LEFT; side < SIDE_COUNT; side++)
            walk_load(walk, side, plan->region.along[side], multiply.depth, 0);
        walk_step(walk, &(struct step){STEP_MULTIPLY, .multiply = multiply});
        multiply.earlier = own_sums(&multiply);
    }
}

void walk_strips(struct walk *walk)
{
    const struct plan *const plan = walk->plan;
    const struct range *const whole = plan->region.along;
    const enum side kept = plan_kept_side(plan);
    const enum side passing = other_side(kept);
    struct region block;
    struct region packed;
    make_head_start(walk);
    for (int64_t i = 0; i * plan->block[kept] < range_length(whole[kept]); i++) {
        block.along[kept] = range_piece(whole[kept], plan->block[kept], i);
        packed.along[kept] = range_piece(block.along[kept], 0, 0);
        for (int64_t j = 0; walk->going && j * plan->block[passing] < range_length(whole[passing]);
             j++) {
            block.along[passing] = range_piece(whole[passing], plan->block[passing], j);
            packed.along[passing] = range_piece(block.along[passing], 0, 0);
            const struct region written = call_trim(&plan->call, block);
            if (!region_is_empty(&written))
                finish_block(walk, &packed, &block);
        }
    }
}
