#include "matrix/batch.h"

#include "base/arithmetic.h"

#include <stddef.h>

struct range batch_products(const struct call *call, const struct region *region)
{
    const int64_t width = range_length(call->out.cols);
    return (struct range){region->along[RIGHT].begin / width,
                          divide_up(region->along[RIGHT].end, width)};
}

static void advance(struct view *view, struct batch_operand *operand, int64_t products)
{
    if (operand->origins) {
        operand->origins += products;
        view->origin = *operand->origins;
    } else {
        view->origin += products * operand->stride * element_bytes(view->precision);
    }
}

struct call batch_part(const struct call *call, struct range products)
{
    struct call part = *call;
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        advance(&part.factor[side], &part.batch.factor[side], products.begin);
    advance(&part.out, &part.batch.out, products.begin);
    part.batch.count = range_length(products);
    return part;
}

struct region batch_region_in(const struct call *call, struct region region, int64_t index)
{
    const int64_t width = range_length(call->out.cols);
    const struct range cols = region.along[RIGHT];
    region.along[RIGHT] =
        range_overlap((struct range){cols.begin - index * width, cols.end - index * width},
                      (struct range){0, width});
    return region;
}

struct view batch_output(const struct call *call, const struct region *region)
{
    const struct range products = batch_products(call, region);
    struct view output = batch_product(call, products.begin).out;
    for (int64_t i = products.begin + 1; i < products.end; i++) {
        if (batch_product(call, i).out.origin != view_address(&output, 0, output.cols.end))
            break;
        output.cols.end += range_length(call->out.cols);
    }
    return output;
}
