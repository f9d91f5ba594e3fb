#include "device/blas.h"

#include "base/arithmetic.h"
#include "device/elementwise.h"
#include "device/gemm.h"
#include "device/state.h"

/* Returns NULL if the job has stopped. */
static const struct product_kernels *kernels_for(struct device *device, const struct shape *shape)
{
    /* The thin class is tuned for calls that wait for the link. With the data already here, packing
       pays from a much narrower shape. */
    enum { PACKS_ABOVE = 32 };
    enum shape_class shape_class = shape_classify(shape);
    if (shape_class == CLASS_THIN && smaller(shape->m, shape->n) > PACKS_ABOVE)
        shape_class = CLASS_SMALL;
    const struct product_kernels *const kernels = &device->products[shape->precision][shape_class];
    if (!kernels->program)
        fault_note(&device->pipeline.fault, FAULT_OTHER, "a product's kernels were not prepared");
    return device_is_going(device) ? kernels : NULL;
}

void device_gemmt(struct device *device, enum triangle triangle, double alpha,
                  struct device_matrix a, struct device_matrix b, double beta,
                  struct device_matrix c)
{
    if (device_matrix_is_empty(c))
        return;
    if (a.cols <= 0) {
        elementwise_add(device, triangle, 0, c, beta, c);
        return;
    }
    const struct product_kernels *const kernels =
        kernels_for(device, &(struct shape){GEMM, c.precision, c.rows, c.cols, a.cols});
    if (kernels)
        gemm_with(device, kernels,
                  &(struct gemm){.factors = {{a, {alpha, 0}}, {device_transpose(b), SCALAR_ONE}},
                                 .beta = beta,
                                 .c = c,
                                 .triangle = triangle});
}

void device_gemm(struct device *device, double alpha, struct device_matrix a,
                 struct device_matrix b, double beta, struct device_matrix c)
{
    device_gemmt(device, WHOLE, alpha, a, b, beta, c);
}

/* The rows of `b` that go with some of the triangle's on the left, or its columns on the right. */
static struct device_matrix part_of(enum side side, struct device_matrix b, struct range range)
{
    return side == LEFT ? device_rows(b, range.begin, range_length(range))
                        : device_columns(b, range.begin, range_length(range));
}

static struct device_matrix block_of(struct device_matrix t, struct range rows, struct range cols)
{
    return device_block(t, rows.begin, cols.begin, range_length(rows), range_length(cols));
}

void device_trsm(struct device *device, enum side side, enum triangle triangle,
                 enum structure structure, struct device_matrix t, struct device_matrix b)
{
    if (device_matrix_is_empty(b))
        return;
    const int64_t order = t.rows;
    const struct product_kernels *const kernels =
        kernels_for(device, &(struct shape){TRSM, b.precision, b.rows, b.cols, order});
    if (!kernels)
        return;
    const bool goes_forwards = (triangle == LOWER) == (side == LEFT);
    const int64_t block = kernels->choice.code.solve_rows;
    if (order <= block) {
        const struct device_matrix sides = side == LEFT ? device_transpose(b) : b;
        product_solve(device, kernels,
                      &(struct block_solve){.triangle = side == LEFT ? t : device_transpose(t),
                                            .given = sides,
                                            .output = sides,
                                            .alpha = SCALAR_ONE,
                                            .is_lower = goes_forwards,
                                            .is_unit = structure == UNIT_TRIANGULAR});
        return;
    }
    const int64_t half = round_up(divide_up(order, 2), block);
    const struct range halves[] = {{0, half}, {half, order}};
    const struct range first = halves[!goes_forwards];
    const struct range second = halves[goes_forwards];
    const struct device_matrix solved = part_of(side, b, first);
    const struct device_matrix rest = part_of(side, b, second);
    device_trsm(device, side, triangle, structure, block_of(t, first, first), solved);
    if (side == LEFT)
        device_gemm(device, -1, block_of(t, second, first), solved, 1, rest);
    else
        device_gemm(device, -1, solved, block_of(t, first, second), 1, rest);
    device_trsm(device, side, triangle, structure, block_of(t, second, second), rest);
}
