#include "stream/shares.h"

#include "base/arithmetic.h"

#include <math.h>

enum side share_side(const struct call *call)
{
    if (is_batch(call))
        return RIGHT;
    const enum side structured = call_structured_side(call);
    if (call->factor[structured].structure != GENERAL)
        return other_side(structured);
    return range_length(call->out.rows) > range_length(call->out.cols) ? LEFT : RIGHT;
}

static int64_t boundary(const struct call *call, int64_t extent, double fraction)
{
    const double whole = 1 - 1e-9; /* shares that add up to 1 may miss it by rounding */
    if (fraction >= whole)
        return extent;
    /* The columns of a triangle differ in length. */
    if (call->out.stored == UPPER)
        fraction = sqrt(fraction);
    if (call->out.stored == LOWER)
        fraction = 1 - sqrt(1 - fraction);
    /* Kernels on both sides like round numbers, and a batch is cut between its products. */
    const int64_t unit = is_batch(call) ? range_length(call->out.cols) : extent >= 2048 ? 32 : 1;
    return smaller(llround(fraction * (double)extent / (double)unit) * unit, extent);
}

struct region share_region(const struct call *call, double from, double to)
{
    struct region region = call_region(call);
    struct range *const cut = &region.along[share_side(call)];
    *cut = (struct range){boundary(call, cut->end, from), boundary(call, cut->end, to)};
    return call_trim(call, region);
}

struct shape share_shape(const struct call *call, const struct region *region)
{
    /* Kernels see one product of a batch at a time. */
    return (struct shape){call->routine, call->precision, range_length(region->along[LEFT]),
                          smaller(range_length(region->along[RIGHT]), range_length(call->out.cols)),
                          call_depth(call)};
}
