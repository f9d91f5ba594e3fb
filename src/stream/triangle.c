/* trmm and trsm. A block of B that spans the triangle is independent of the others, so it goes up
   once and comes back once, a panel of the triangle at a time. The empty half is never touched. */
#include "base/arithmetic.h"
#include "stream/walk.h"

static enum side triangle_side(const struct walk *walk)
{
    return call_structured_side(&walk->plan->call);
}

static bool is_lower(const struct walk *walk)
{
    return walk->plan->call.factor[triangle_side(walk)].stored == LOWER;
}

/* Multiplies a panel of the triangle by the packed part of B, over `depth`. */
static void multiply_panel(struct walk *walk, const struct region *strip, struct range depth,
                           enum slot output)
{
    const struct plan *const plan = walk->plan;
    const enum side side = triangle_side(walk);
    const enum side free_side = other_side(side);
    const bool stays_packed = plan->block[side] > plan->panel[side];
    const int64_t first_row = stays_packed ? strip->along[side].begin : 0;
    if (!stays_packed || strip->along[free_side].begin == plan->region.along[free_side].begin)
        walk_load(walk, side, strip->along[side], depth, first_row);

    struct multiply_step multiply = {.depth = depth, .output = output};
    multiply.rows[side] = (struct range){first_row, first_row + range_length(strip->along[side])};
    multiply.rows[free_side] = (struct range){0, range_length(strip->along[free_side])};
    walk_step(walk, &(struct step){STEP_MULTIPLY, .multiply = multiply});
}

static void multiply_strip(struct walk *walk, const struct region *strip, enum slot output)
{
    const struct range rows = strip->along[triangle_side(walk)];
    multiply_panel(walk, strip,
                   is_lower(walk) ? (struct range){0, rows.end}
                                  : (struct range){rows.begin, walk->plan->depth},
                   output);
}

/* Subtracts what is already solved, solves on the diagonal, and packs the result for later strips.
 */
static void solve_strip(struct walk *walk, const struct region *strip, enum slot output)
{
    const enum side side = triangle_side(walk);
    const enum side free_side = other_side(side);
    const struct range rows = strip->along[side];
    const struct range solved = is_lower(walk) ? (struct range){0, rows.begin}
                                               : (struct range){rows.end, walk->plan->depth};
    if (range_length(solved) > 0)
        multiply_panel(walk, strip, solved, output);

    struct solve_step solve = {
        .side = side, .output = output, .output_is_zero = range_length(solved) == 0};
    solve.triangle = walk_fetch(walk, 0, side, rows, rows);
    solve.right_hand_sides = walk_fetch(walk, 0, free_side, strip->along[free_side], rows);
    walk_step(walk, &(struct step){STEP_SOLVE, .solve = solve});

    /* The solution is laid out like the right-hand sides that it replaces. */
    struct source solution = solve.right_hand_sides;
    solution.slot = output;
    if (range_length(solved) + range_length(rows) < walk->plan->depth)
        walk_step(walk, &(struct step){STEP_PACK, .pack = {solution, free_side, 0, rows.begin}});
}

static void finish_block(struct walk *walk, struct range block)
{
    const struct plan *const plan = walk->plan;
    const enum side side = triangle_side(walk);
    const enum side free_side = other_side(side);
    const struct range order = {0, plan->depth};
    const bool solves = plan->call.routine == TRSM;
    if (!solves)
        for (int64_t i = 0; i * plan->panel[free_side] < range_length(block); i++)
            walk_load(walk, free_side, range_piece(block, plan->panel[free_side], i), order,
                      i * plan->panel[free_side]);

    /* trsm starts where nothing else is needed. trmm starts where nothing else needs it, so that
       the CPU could finish from any point. */
    const bool forwards = is_lower(walk) == solves;
    const int64_t count = divide_up(plan->depth, plan->panel[side]);
    for (int64_t i = 0; walk->going && i < count; i++) {
        struct region strip;
        strip.along[side] = range_piece(order, plan->panel[side], forwards ? i : count - 1 - i);
        strip.along[free_side] = block;
        const enum slot output = walk_next_output(walk);
        (solves ? solve_strip : multiply_strip)(walk, &strip, output);
        walk_download(walk, output, strip);
    }
}

void walk_triangle(struct walk *walk)
{
    const enum side free_side = other_side(triangle_side(walk));
    const struct range whole = walk->plan->region.along[free_side];
    const int64_t width = walk->plan->block[free_side];
    for (int64_t i = 0; walk->going && i * width < range_length(whole); i++)
        finish_block(walk, range_piece(whole, width, i));
}
