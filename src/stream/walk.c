#include "stream/walk.h"

#include "base/arithmetic.h"
#include "matrix/batch.h"

void walk_step(struct walk *walk, const struct step *step)
{
    walk->going = walk->going && walk->take(walk->context, step);
}

static enum slot slot_holding(struct walk *walk, const struct view *view)
{
    struct held_input *stalest = walk->inputs;
    for (struct held_input *held = walk->inputs; held < walk->inputs + INPUT_SLOTS; held++) {
        if (held->last_fetch && views_stage_alike(&held->view, view)) {
            held->last_fetch = ++walk->fetches;
            return FIRST_INPUT + (enum slot)(held - walk->inputs);
        }
        if (held->last_fetch < stalest->last_fetch)
            stalest = held;
    }
    *stalest = (struct held_input){*view, ++walk->fetches};
    const enum slot slot = FIRST_INPUT + (enum slot)(stalest - walk->inputs);
    walk_step(walk, &(struct step){STEP_UPLOAD, .upload = {slot, view_as_stored(*view)}});
    return slot;
}

struct source walk_fetch(struct walk *walk, int term, enum side side, struct range rows,
                         struct range depth)
{
    const struct call call = call_term(&walk->plan->call, term);
    struct view view = view_part(call.factor[side], rows, depth);
    if (range_length(range_overlap(view.rows, view.cols)) == 0)
        view = view_as_general(view);
    return (struct source){.slot = slot_holding(walk, &view),
                           .rows = range_length(rows),
                           .depth = range_length(depth),
                           .transposed = view.transposed,
                           .conjugated = view.conjugated,
                           .scale = side == LEFT && plan_scales_on_device(&call) ? call.alpha
                                                                                 : SCALAR_ONE};
}

struct range walk_depth_piece(const struct walk *walk, struct range rows, struct range depth)
{
    depth.end = smaller(depth.end, depth.begin + walk->plan->depth);
    if (depth.begin < rows.end)
        depth.end = smaller(depth.end, depth.begin < rows.begin ? rows.begin : rows.end);
    return depth;
}

void walk_load(struct walk *walk, enum side side, struct range rows, struct range depth,
               int64_t first_row)
{
    const struct plan *const plan = walk->plan;
    const int terms = term_count(plan->call.routine);
    const bool has_diagonal = plan->call.factor[side].structure != GENERAL;
    for (int term = 0; term < terms; term++) {
        for (struct range rest = depth; range_length(rest) > 0;) {
            const struct range piece = has_diagonal ? walk_depth_piece(walk, rows, rest) : rest;
            const struct pack_step pack = {walk_fetch(walk, term, side, rows, piece), side,
                                           first_row, term * (plan->pitch / terms) + piece.begin};
            walk_step(walk, &(struct step){STEP_PACK, .pack = pack});
            rest.begin = piece.end;
        }
    }
}

enum slot walk_next_output(struct walk *walk)
{
    return FIRST_OUTPUT + (enum slot)(walk->outputs++ % OUTPUT_SLOTS);
}

void walk_download(struct walk *walk, enum slot slot, struct region region)
{
    const struct call *const call = &walk->plan->call;
    const bool has_alpha = call->routine == TRSM || plan_scales_on_device(call);
    /* Should the device fail within the block, the CPU needs what is left of B to be unchanged. */
    const bool last_column_first = call->routine == TRMM && call->factor[RIGHT].stored == LOWER;
    region.along[RIGHT].begin += walk->first_column;
    region.along[RIGHT].end += walk->first_column;
    walk_step(walk, &(struct step){STEP_DOWNLOAD,
                                   .download = {slot, region, has_alpha ? SCALAR_ONE : call->alpha,
                                                last_column_first}});
}

void plan_walk(const struct plan *plan, step_taker *take, void *context)
{
    static void (*const schedules[])(struct walk *) = {[SCHEDULE_STRIPS] = walk_strips,
                                                       [SCHEDULE_BLOCKS] = walk_blocks,
                                                       [SCHEDULE_TRIANGLE] = walk_triangle};
    struct walk walk = {.plan = plan, .take = take, .context = context, .going = true};
    if (!is_batch(&plan->call)) {
        schedules[plan->schedule](&walk);
        return;
    }
    /* The slots keep taking turns, so that one product's steps overlap those of the next. */
    const struct range products = batch_products(&plan->call, &plan->region);
    struct plan product = *plan;
    walk.plan = &product;
    for (int64_t i = products.begin; walk.going && i < products.end; i++) {
        product.call = batch_product(&plan->call, i);
        product.region = call_region(&product.call);
        walk.first_column = i * range_length(product.call.out.cols);
        schedules[plan->schedule](&walk);
    }
}
