/* Usage: operations s|d|c|z
   Checks the operations of device/blas.h on random views of small integers, which are exact. Every
   element outside a view must keep its value. */
#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/device_set.h"
#include "device/launch.h"
#include "device/transfer.h"
#include "support/tap.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 24, LONGEST = 150, DEEPEST = 700, MOST_MARGIN = 3 };

static struct device *device;
static enum precision precision;
static unsigned short seed[3] = {1, 2, 3};

/* A view inside a larger matrix, on the device and in an array that shows what it should hold. */
struct operand {
    struct device_matrix whole, view;
    double complex *values;
};

static int64_t random_below(int64_t limit)
{
    return nrand48(seed) % limit;
}

static double complex *entry(const struct operand *operand, int64_t row, int64_t col)
{
    return &operand->values[device_block(operand->view, row, col, 1, 1).first];
}

static double complex value_of(const struct operand *operand, int64_t row, int64_t col)
{
    const double complex value = *entry(operand, row, col);
    return operand->view.conjugated ? conj(value) : value;
}

static struct operand random_operand(int64_t rows, int64_t cols, bool may_turn)
{
    const int64_t form = may_turn ? random_below(3) : 0;
    const int64_t height = form ? cols : rows;
    const int64_t width = form ? rows : cols;
    const int64_t top = random_below(MOST_MARGIN);
    const int64_t left = random_below(MOST_MARGIN);
    struct operand operand = {
        .whole = device_allocate(device, precision, top + height + 1, left + width + 1)};
    const struct device_matrix view = device_block(operand.whole, top, left, height, width);
    operand.view = form == 0 ? view : form == 1 ? device_transpose(view) : device_adjoint(view);
    const int64_t count = operand.whole.rows * operand.whole.cols;
    operand.values = calloc((size_t)count, sizeof *operand.values);
    require(operand.values, "memory");
    for (int64_t i = 0; i < count; i++)
        operand.values[i] = (double)(random_below(5) - 2) +
                            (is_complex(precision) ? (double)(random_below(3) - 1) * I : 0);
    return operand;
}

static void upload(const struct operand *operand)
{
    const int64_t count = operand->whole.rows * operand->whole.cols;
    char *const bytes = malloc((size_t)(count * element_bytes(precision)));
    require(bytes, "memory");
    for (int64_t i = 0; i < count; i++)
        scalar_store(precision, bytes + i * element_bytes(precision),
                     (struct scalar){creal(operand->values[i]), cimag(operand->values[i])});
    device_write(device, operand->whole, bytes);
    free(bytes);
}

/* Frees the operand. */
static bool is_as_expected(const struct operand *operand)
{
    const int64_t count = operand->whole.rows * operand->whole.cols;
    char *const bytes = malloc((size_t)(count * element_bytes(precision)));
    require(bytes, "memory");
    bool is_right = device_read(device, bytes, operand->whole);
    for (int64_t i = 0; i < count && is_right; i++) {
        const struct scalar found = scalar_load(precision, bytes + i * element_bytes(precision));
        is_right = found.real + found.imaginary * I == operand->values[i];
    }
    free(bytes);
    free(operand->values);
    return is_right;
}

static bool is_in(enum triangle triangle, int64_t row, int64_t col)
{
    return triangle == WHOLE || (triangle == LOWER ? row >= col : row <= col);
}

static double complex dot(const struct operand *a, const struct operand *b, int64_t row,
                          int64_t col)
{
    double complex sum = 0;
    for (int64_t k = 0; k < a->view.cols; k++)
        sum += value_of(a, row, k) * value_of(b, k, col);
    return sum;
}

static bool multiplies(int round)
{
    const bool is_deep = round % 4 == 0;
    const int64_t m = 1 + random_below(is_deep ? 20 : round % 4 == 1 ? DEEPEST : LONGEST);
    const int64_t n = 1 + random_below(is_deep ? 20 : round % 4 == 2 ? DEEPEST : LONGEST);
    const int64_t k = round == 3 ? 0 : 1 + random_below(is_deep ? DEEPEST : LONGEST / 2);
    const enum triangle triangle = (enum triangle)random_below(3);
    const double alpha = (double)(2 * random_below(2) - 1);
    const double beta = (double)random_below(3);
    const struct operand a = random_operand(m, k, true);
    const struct operand b = random_operand(k, n, true);
    const struct operand c = random_operand(m, n, false);
    upload(&a);
    upload(&b);
    upload(&c);
    device_gemmt(device, triangle, alpha, a.view, b.view, beta, c.view);
    for (int64_t col = 0; col < n; col++)
        for (int64_t row = 0; row < m; row++)
            if (is_in(triangle, row, col))
                *entry(&c, row, col) = alpha * dot(&a, &b, row, col) + beta * *entry(&c, row, col);
    return is_as_expected(&a) + is_as_expected(&b) + is_as_expected(&c) == 3;
}

/* The device is given a product, with other numbers outside the triangle, and must undo it. */
static bool solves(int round)
{
    const enum side side = round % 2 ? LEFT : RIGHT;
    const enum triangle triangle = round / 2 % 2 ? LOWER : UPPER;
    const bool is_unit = round / 4 % 2;
    const int64_t order = 1 + random_below(round < 8 ? DEEPEST : LONGEST);
    const int64_t sides = 1 + random_below(LONGEST / 4);
    const struct operand t = random_operand(order, order, true);
    const struct operand x =
        random_operand(side == LEFT ? order : sides, side == LEFT ? sides : order, false);
    const struct operand b = random_operand(x.view.rows, x.view.cols, false);
    for (int64_t i = 0; i < order && !is_unit; i++)
        *entry(&t, i, i) = i % 2 ? 2 : -1;
    upload(&t);
    for (int64_t col = 0; col < order; col++)
        for (int64_t row = 0; row < order; row++)
            if (!is_in(triangle, row, col) || (is_unit && row == col))
                *entry(&t, row, col) = row == col;
    for (int64_t col = 0; col < b.view.cols; col++)
        for (int64_t row = 0; row < b.view.rows; row++)
            *entry(&b, row, col) = side == LEFT ? dot(&t, &x, row, col) : dot(&x, &t, row, col);
    upload(&b);
    device_trsm(device, side, triangle, is_unit ? UNIT_TRIANGULAR : TRIANGULAR, t.view, b.view);
    for (int64_t col = 0; col < b.view.cols; col++)
        for (int64_t row = 0; row < b.view.rows; row++)
            *entry(&b, row, col) = *entry(&x, row, col);
    free(t.values);
    free(x.values);
    return is_as_expected(&b);
}

static double complex expanded(const struct operand *from, enum triangle triangle,
                               enum structure structure, int64_t row, int64_t col)
{
    if (row == col && (structure == UNIT_TRIANGULAR || structure == HERMITIAN))
        return structure == HERMITIAN ? creal(value_of(from, row, col)) : 1;
    if (is_in(triangle, row, col))
        return value_of(from, row, col);
    const double complex mirrored = value_of(from, col, row);
    return structure == SYMMETRIC ? mirrored : structure == HERMITIAN ? conj(mirrored) : 0;
}

static bool expands(int round)
{
    const enum structure structure = (enum structure)(round % 5);
    const enum triangle triangle = round / 5 % 2 ? LOWER : UPPER;
    const bool is_in_place = round >= ROUNDS / 2;
    const int64_t order = 1 + random_below(LONGEST);
    const struct operand to = random_operand(order, order, false);
    const struct operand from = is_in_place ? to : random_operand(order, order, true);
    upload(&to);
    upload(&from);
    device_expand(device, triangle, structure, from.view, to.view);
    for (int64_t col = 0; col < order; col++)
        for (int64_t row = 0; row < order; row++)
            if (structure != GENERAL || is_in(triangle, row, col))
                *entry(&to, row, col) = expanded(&from, triangle, structure, row, col);
    const bool has_kept_source = is_in_place || is_as_expected(&from);
    return is_as_expected(&to) && has_kept_source;
}

/* Blocks of one matrix are added to each other on random lanes, and must see each other's results.
 */
static bool keeps_order(int round)
{
    enum { BLOCK = 40, BLOCKS = 3, STEPS = 100 };
    const struct operand a =
        random_operand((int64_t)BLOCKS * BLOCK, (int64_t)BLOCKS * BLOCK, false);
    upload(&a);
    for (int step = 0; step < STEPS + round; step++) {
        const int64_t to = random_below((int64_t)BLOCKS * BLOCKS);
        const int64_t from =
            (to + 1 + random_below((int64_t)BLOCKS * BLOCKS - 1)) % ((int64_t)BLOCKS * BLOCKS);
        struct operand source = a;
        struct operand target = a;
        source.view =
            device_block(a.view, from % BLOCKS * BLOCK, from / BLOCKS * BLOCK, BLOCK, BLOCK);
        target.view = device_block(a.view, to % BLOCKS * BLOCK, to / BLOCKS * BLOCK, BLOCK, BLOCK);
        const double beta = step % 4 != 0;
        device_use_lane(device, random_below(2) ? MAIN_LANE : SIDE_LANE);
        device_add(device, -1, source.view, beta, target.view);
        for (int64_t col = 0; col < BLOCK; col++)
            for (int64_t row = 0; row < BLOCK; row++)
                *entry(&target, row, col) =
                    beta * *entry(&target, row, col) - *entry(&source, row, col);
    }
    return is_as_expected(&a);
}

/* Part of a matrix moves each way, with columns longer than a slot of the rings in one round. */
static bool transfers_blocks(int round)
{
    const int64_t slot =
        device_profile(device)->transfer.parcel_kib * KIB / element_bytes(precision);
    const int64_t rows = round == 0 ? slot + 5 : 1 + random_below(DEEPEST / 2);
    const int64_t cols = round == 0 ? 2 : 1 + random_below(DEEPEST / 2);
    const struct operand from = random_operand(rows, cols, false);
    const struct operand to = random_operand(rows, cols, false);
    void *const dense = malloc((size_t)(rows * cols * element_bytes(precision)));
    require(dense, "memory");
    upload(&from);
    upload(&to);
    if (device_read(device, dense, from.view))
        device_write(device, to.view, dense);
    free(dense);
    for (int64_t col = 0; col < cols; col++)
        memcpy(entry(&to, 0, col), entry(&from, 0, col), (size_t)rows * sizeof *to.values);
    free(from.values);
    return is_as_expected(&to);
}

static void run(const char *name, bool (*test)(int round), int rounds)
{
    bool passed = true;
    for (int round = 0; round < rounds && passed; round++) {
        device_begin(device);
        passed = test(round);
        passed &= device_end(device) == OUTCOME_DONE;
        if (!passed)
            complain("round %d", round);
    }
    tap_result(passed, "%s", name);
}

int main(int argc, char **argv)
{
    require(argc == 2 && argv[1][0] && strchr("sdcz", argv[1][0]), "a precision's letter");
    while (precision_letter(precision) != argv[1][0])
        precision++;
    require(device_set_open()->count > 0, "a device");
    device = device_set_open()->devices[0];
    require(device_prepare_blas(device, precision), "working kernels");
    run("gemm and gemmt", multiplies, ROUNDS);
    run("trsm", solves, ROUNDS);
    run("expanding a triangle", expands, ROUNDS);
    run("two lanes keep the order of their blocks", keeps_order, 3);
    run("transfers of blocks", transfers_blocks, 4);
    return tap_finish();
}
