/* A batch is a gemm call that stands for several products of one shape. Its views are those of the
   first. For shapes and regions the outputs count as side by side, so a batch is shared, priced and
   finished after a failure like one wide product. A plain call is a batch of one. */
#ifndef SHUNTBLAS_MATRIX_BATCH_H
#define SHUNTBLAS_MATRIX_BATCH_H

#include "matrix/call.h"

/* The products that have columns in a region. */
struct range batch_products(const struct call *call, const struct region *region);

/* Some products as a batch of their own, or one as a plain call. */
struct call batch_part(const struct call *call, struct range products);

static inline struct call batch_product(const struct call *call, int64_t index)
{
    return batch_part(call, (struct range){index, index + 1});
}

/* What lies of a region in one product, counted from that product's corner. */
struct region batch_region_in(const struct call *call, struct region region, int64_t index);

/* The outputs of a region's products as one matrix, as far as they lie side by side in memory. */
struct view batch_output(const struct call *call, const struct region *region);

#endif
