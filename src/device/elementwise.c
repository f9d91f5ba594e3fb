#include "device/elementwise.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"

/* What the kernel does outside the triangle, and on the diagonal. */
struct filling {
    enum structure structure;
    double off_diagonal, diagonal; /* added to every element that is written */
};

static void combine(struct device *device, enum triangle triangle, double alpha,
                    struct device_matrix from, double beta, struct device_matrix to,
                    struct filling filling)
{
    const int64_t side = device_traits(device)->largest_group >= 256 ? 16 : 8;
    /* A long second dimension of groups is beyond some devices. */
    const int64_t down = divide_up(to.rows, side);
    if (device_matrix_is_empty(to))
        return;
    device_launch(
        device,
        (struct kernel_launch){&elementwise_module, to.precision, "combine",
                               .groups = {down * divide_up(to.cols, side), 1},
                               .group = {side, side}},
        ARGUMENTS(reads(from), int_argument(from.transposed), int_argument(from.conjugated),
                  writes(to), int_argument(to.rows), int_argument(to.cols), int_argument(triangle),
                  int_argument(filling.structure), real_argument(alpha), real_argument(beta),
                  real_argument(filling.off_diagonal), real_argument(filling.diagonal)));
}

void elementwise_add(struct device *device, enum triangle triangle, double alpha,
                     struct device_matrix from, double beta, struct device_matrix to)
{
    if (alpha != 0 || beta != 1)
        combine(device, triangle, alpha, from, beta, to, (struct filling){.structure = GENERAL});
}

void device_add(struct device *device, double alpha, struct device_matrix from, double beta,
                struct device_matrix to)
{
    elementwise_add(device, WHOLE, alpha, from, beta, to);
}

void device_expand(struct device *device, enum triangle triangle, enum structure structure,
                   struct device_matrix from, struct device_matrix to)
{
    combine(device, triangle, 1, from, 0, to, (struct filling){.structure = structure});
}

void device_fill(struct device *device, double off_diagonal, double diagonal,
                 struct device_matrix to)
{
    combine(device, WHOLE, 0, to, 0, to, (struct filling){GENERAL, off_diagonal, diagonal});
}

/* Fills, expands and adds matrices of small integers. */
static enum outcome check(struct device *device, enum precision precision)
{
    enum { ORDER = 19 };
    union element found[ORDER * ORDER];
    device_begin(device);
    const struct device_matrix a = device_allocate(device, precision, ORDER, ORDER);
    const struct device_matrix b = device_allocate(device, precision, ORDER, ORDER);
    device_fill(device, 1, 7, a);
    device_expand(device, LOWER, UNIT_TRIANGULAR, a, b);
    device_expand(device, LOWER, HERMITIAN, a, a);
    device_add(device, 2, device_adjoint(b), 3, a);
    const bool has_arrived = device_read(device, found, a);
    const struct view view = view_of_array(found, precision, ORDER, ORDER);
    for (int64_t col = 0; col < ORDER && has_arrived; col++)
        for (int64_t row = 0; row < ORDER; row++)
            if (!scalar_is(scalar_load(precision, view_address(&view, row, col)), row == col  ? 23
                                                                                  : row < col ? 5
                                                                                              : 3))
                device_decline(device);
    return device_end(device);
}

const struct module elementwise_module = {"elementwise", {"elementwise.cl"}, .check = check};
