#include "matrix/call.h"

#include <stddef.h>

const char *const routine_names[ROUTINE_COUNT + 1] = {
    "gemm", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm", "gemmt", NULL};

static int64_t output_columns(const struct call *call)
{
    return range_length(call->out.cols) * (is_batch(call) ? call->batch.count : 1);
}

struct shape call_shape(const struct call *call)
{
    return (struct shape){call->routine, call->precision, range_length(call->out.rows),
                          output_columns(call), call_depth(call)};
}

struct region call_region(const struct call *call)
{
    return (struct region){{{0, range_length(call->out.rows)}, {0, output_columns(call)}}};
}

enum side call_structured_side(const struct call *call)
{
    return call->factor[RIGHT].structure == GENERAL ? LEFT : RIGHT;
}

struct call call_term(const struct call *call, int term)
{
    struct call result = *call;
    if (term == 0)
        return result;
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        const struct view opposite = call->factor[other_side(side)];
        result.factor[side] = call->routine == HER2K ? view_conjugate(opposite) : opposite;
    }
    if (call->routine == HER2K)
        result.alpha = scalar_conjugate(call->alpha);
    return result;
}

struct view call_block(const struct call *call, const struct region *region)
{
    return view_part(call->out, region->along[LEFT], region->along[RIGHT]);
}

struct region call_trim(const struct call *call, struct region region)
{
    if (call->out.stored == WHOLE)
        return region;
    /* Within the triangle, an index along `ahead` is never below one along `behind`. */
    struct range *const ahead = &region.along[call->out.stored == LOWER ? LEFT : RIGHT];
    struct range *const behind = &region.along[call->out.stored == LOWER ? RIGHT : LEFT];
    *ahead = range_overlap(*ahead, (struct range){behind->begin, INT64_MAX});
    *behind = range_overlap(*behind, (struct range){0, ahead->end});
    return region;
}

bool region_is_empty(const struct region *region)
{
    return range_length(region->along[LEFT]) <= 0 || range_length(region->along[RIGHT]) <= 0;
}

uint64_t shape_multiply_adds(const struct shape *shape)
{
    uint64_t count;
    if (__builtin_mul_overflow(shape->m, shape->n, &count) ||
        __builtin_mul_overflow(count, shape->k, &count))
        return UINT64_MAX;
    const bool is_half = is_triangular(shape->routine) ||
                         (is_rank_update(shape->routine) && term_count(shape->routine) == 1);
    return is_half ? count - count / 2 : count;
}
