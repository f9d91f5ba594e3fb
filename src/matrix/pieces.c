#include "matrix/pieces.h"

#include "matrix/batch.h"

static struct call restricted(const struct call *call, const struct region *region,
                              struct range depth)
{
    struct call part = *call;
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        part.factor[side] = view_part(call->factor[side], region->along[side], depth);
    part.out = call_block(call, region);
    return part;
}

/* Adds a product that meets no diagonal. Returns false if it is empty. */
static bool add_gemm(struct pieces *pieces, const struct call *call, struct region region,
                     struct range depth, struct scalar alpha, struct scalar beta)
{
    if (region_is_empty(&region) || range_length(depth) == 0)
        return false;
    struct call part = restricted(call, &region, depth);
    part.routine = GEMM;
    part.alpha = alpha;
    part.beta = beta;
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        part.factor[side] = view_as_general(part.factor[side]);
    part.out = view_as_general(part.out);
    pieces->calls[pieces->count++] = part;
    return true;
}

static void add_terms(struct pieces *pieces, const struct call *call, struct region region)
{
    for (int index = 0; index < term_count(call->routine); index++) {
        const struct call term = call_term(call, index);
        add_gemm(pieces, &term, region, (struct range){0, call_depth(call)}, term.alpha,
                 index == 0 ? call->beta : SCALAR_ONE);
    }
}

/* The square on the diagonal keeps its routine; the rectangles beside and beyond it are gemm. */
static void cut_rank_update(struct pieces *pieces, const struct call *call, struct region region)
{
    const enum side ahead = call->out.stored == LOWER ? LEFT : RIGHT;
    const enum side behind = other_side(ahead);
    const struct range square = range_overlap(region.along[behind], region.along[ahead]);
    if (range_length(square) == 0) {
        add_terms(pieces, call, region);
        return;
    }
    struct region beside = region;
    beside.along[behind].end = square.begin;
    add_terms(pieces, call, beside);

    pieces->calls[pieces->count++] =
        restricted(call, &(struct region){{square, square}}, (struct range){0, call_depth(call)});

    struct region beyond = region;
    beyond.along[behind] = square;
    beyond.along[ahead].begin = square.end;
    add_terms(pieces, call, beyond);
}

/* The structured factor's square on the diagonal keeps its routine; the rest is gemm. */
static void cut_structured(struct pieces *pieces, const struct call *call, struct region region)
{
    const enum side side = call_structured_side(call);
    const struct range square = region.along[side];
    const struct range before = {0, square.begin};
    const struct range after = {square.end, call_depth(call)};
    const struct range stored = call->factor[side].stored == LOWER ? before : after;

    struct call diagonal = restricted(call, &region, square);
    if (call->routine == TRSM &&
        add_gemm(pieces, call, region, stored, (struct scalar){-1, 0}, call->alpha))
        diagonal.alpha = SCALAR_ONE;
    pieces->calls[pieces->count++] = diagonal;

    if (call->routine == TRMM) {
        add_gemm(pieces, call, region, stored, call->alpha, SCALAR_ONE);
    } else if (call->routine != TRSM) {
        add_gemm(pieces, call, region, before, call->alpha, SCALAR_ONE);
        add_gemm(pieces, call, region, after, call->alpha, SCALAR_ONE);
    }
}

struct pieces call_pieces(const struct call *call, struct region region)
{
    struct pieces pieces = {0};
    region = call_trim(call, region);
    if (region_is_empty(&region))
        return pieces;
    if (is_batch(call))
        pieces.calls[pieces.count++] = batch_part(call, batch_products(call, &region));
    else if (call->routine == GEMM)
        add_terms(&pieces, call, region);
    else if (is_rank_update(call->routine))
        cut_rank_update(&pieces, call, region);
    else
        cut_structured(&pieces, call, region);
    return pieces;
}
