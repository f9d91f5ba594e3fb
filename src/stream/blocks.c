/* Each block of the output accumulates on the device while k streams past. This fits any call
   into any memory, and suits small, thin and deep ones. */
#include "base/arithmetic.h"
#include "stream/walk.h"

static void add_product(struct walk *walk, const struct region *block, int term, struct range depth,
                        struct multiply_step *multiply)
{
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        multiply->unpacked[side] = walk_fetch(walk, term, side, block->along[side], depth);
        multiply->rows[side] = (struct range){0, range_length(block->along[side])};
        if (!walk->plan->direct)
            walk_step(walk,
                      &(struct step){STEP_PACK, .pack = {multiply->unpacked[side], side, 0, 0}});
    }
    multiply->depth = (struct range){0, range_length(depth)};
    walk_step(walk, &(struct step){STEP_MULTIPLY, .multiply = *multiply});
    multiply->earlier = own_sums(multiply);
}

static void finish_block(struct walk *walk, struct region block)
{
    const struct call *const call = &walk->plan->call;
    const enum side side = call_structured_side(call);
    const struct range diagonal =
        call->factor[side].structure == GENERAL ? (struct range){0, 0} : block.along[side];
    struct multiply_step multiply = {.output = walk_next_output(walk)};
    for (struct range rest = {0, call_depth(call)}; walk->going && range_length(rest) > 0;) {
        const struct range depth = walk_depth_piece(walk, diagonal, rest);
        for (int term = 0; term < term_count(call->routine); term++)
            add_product(walk, &block, term, depth, &multiply);
        rest.begin = depth.end;
    }
    walk_download(walk, multiply.output, block);
}

void walk_blocks(struct walk *walk)
{
    const struct plan *const plan = walk->plan;
    const struct range *const whole = plan->region.along;
    const int64_t down = divide_up(range_length(whole[LEFT]), plan->block[LEFT]);
    const int64_t across = divide_up(range_length(whole[RIGHT]), plan->block[RIGHT]);
    for (int64_t i = 0; walk->going && i < down * across; i++) {
        const struct region block =
            call_trim(&plan->call,
                      (struct region){{range_piece(whole[LEFT], plan->block[LEFT], i % down),
                                       range_piece(whole[RIGHT], plan->block[RIGHT], i / down)}});
        if (!region_is_empty(&block))
            finish_block(walk, block);
    }
}
