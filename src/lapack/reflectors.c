#include "lapack/reflectors.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "lapack/elementwise.h"

static const struct module module = {
    "reflectors", {"householder.cl", "reflectors.cl"}, lapack_define, NULL};

bool reflectors_prepare(struct device *device, enum precision precision)
{
    return device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}

void block_reflector_apply(struct device *device, enum side side, enum reflector_product product,
                           struct block_reflector block, struct device_matrix c,
                           struct device_matrix work)
{
    const struct device_matrix v = block.v;
    const bool is_adjoint = product == APPLY_Q_ADJOINT;
    const struct device_matrix w = side == LEFT ? device_block(work, 0, 0, v.cols, c.cols)
                                                : device_block(work, 0, 0, c.rows, v.cols);
    if (device_matrix_is_empty(w))
        return;
    device_gemm(device, 1, side == LEFT ? device_adjoint(v) : c, side == LEFT ? c : v, 0, w);
    device_trsm(device, side, is_adjoint ? LOWER : UPPER, TRIANGULAR,
                is_adjoint ? device_adjoint(block.inverse) : block.inverse, w);
    device_gemm(device, -1, side == LEFT ? v : w, side == LEFT ? w : device_adjoint(v), 1, c);
}

/* The block of up to `room.v.cols` reflectors from number `first` on, without its rows of zeros. */
static struct block_reflector form_block(struct device *device, struct reflectors q, int64_t first,
                                         struct block_reflector room)
{
    const int64_t rows = q.vectors.rows - first;
    const int64_t count = smaller(room.v.cols, q.vectors.cols - first);
    const struct device_matrix tau = device_rows(q.tau, first, count);
    const struct block_reflector block = {device_block(room.v, 0, 0, rows, count),
                                          device_block(room.inverse, 0, 0, count, count)};
    elementwise_launch(device, &module, "expand_vectors", block.v,
                       ARGUMENTS(reads(device_block(q.vectors, first, first, rows, count)),
                                 reads(tau), writes(block.v), int_argument(rows)));
    device_herk(device, UPPER, 1, device_adjoint(block.v), 0, block.inverse);
    elementwise_launch(device, &module, "invert_taus", tau,
                       ARGUMENTS(reads(tau), writes(block.inverse), int_argument(count)));
    return block;
}

/* If c starts as the identity, each block changes only the columns from its own first one on. */
static void apply_blocks(struct device *device, enum side side, enum reflector_product product,
                         struct reflectors q, struct device_matrix c, bool is_identity)
{
    if (device_matrix_is_empty(q.vectors) || device_matrix_is_empty(c))
        return;
    const int64_t width = smaller(lapack_choice(device).block, q.vectors.cols);
    const int64_t blocks = divide_up(q.vectors.cols, width);
    const struct block_reflector room = {
        device_allocate(device, c.precision, q.vectors.rows, width),
        device_allocate(device, c.precision, width, width)};
    const struct device_matrix work = device_allocate(
        device, c.precision, side == LEFT ? width : c.rows, side == LEFT ? c.cols : width);
    const bool goes_forward = (side == LEFT) == (product == APPLY_Q_ADJOINT);
    for (int64_t i = 0; i < blocks && device_is_going(device); i++) {
        const int64_t first = (goes_forward ? i : blocks - 1 - i) * width;
        const int64_t row = side == LEFT ? first : 0,
                      col = side == RIGHT || is_identity ? first : 0;
        block_reflector_apply(device, side, product, form_block(device, q, first, room),
                              device_block(c, row, col, c.rows - row, c.cols - col), work);
    }
    device_free(device, work);
    device_free(device, room.inverse);
    device_free(device, room.v);
}

void reflectors_apply(struct device *device, enum side side, enum reflector_product product,
                      struct reflectors q, struct device_matrix c)
{
    apply_blocks(device, side, product, q, c, false);
}

void reflectors_form(struct device *device, struct reflectors q, struct device_matrix to)
{
    device_fill(device, 0, 1, to);
    apply_blocks(device, LEFT, APPLY_Q, q, to, true);
}
