#include "device/self_check.h"

#include "base/arithmetic.h"
#include "device/memory.h"
#include "device/product.h"
#include "device/transfer.h"

#include <float.h>
#include <stdlib.h>

/* The right factor's rows repeat this often, which makes the true product cheap to work out. Tiles
   are powers of two, so no slip in their indices can hide behind a prime. */
enum { PERIOD = 7 };

struct trial {
    bool solves, is_transposed, is_direct, is_split;
    /* Each sum then has one term: a number with a full mantissa, from either factor, times one. */
    bool is_wide;
    bool is_modular; /* for the modular family's integer kernels, and not for its FP64 ones */
    struct shape shape;
};

static struct scalar small_integer(enum precision precision, int64_t row, int64_t k, uint32_t salt)
{
    const uint32_t mixed = ((uint32_t)(row * 1031 + k) * 2 + salt) * UINT32_C(2654435761);
    return (struct scalar){(int)(mixed >> 29) - 4,
                           is_complex(precision) ? (int)(mixed >> 26 & 7) - 4 : 0};
}

static struct scalar wide_integer(enum precision precision, int64_t row)
{
    const int digits = real_precision(precision) == DOUBLE ? DBL_MANT_DIG : FLT_MANT_DIG;
    const double value = (double)((INT64_C(1) << digits) - 1 - 2 * row);
    return (struct scalar){value, is_complex(precision) ? 2 - value : 0};
}

static struct scalar left_value(const struct trial *trial, int64_t row, int64_t k)
{
    if (trial->solves && (k >= row || trial->is_wide))
        return (struct scalar){k != row ? 0 : row % 2 ? 1 : -1, 0};
    if (trial->is_wide)
        return k == 0 ? wide_integer(trial->shape.precision, row) : (struct scalar){k == 1, 0};
    return small_integer(trial->shape.precision, row, k, 0);
}

static struct scalar right_value(const struct trial *trial, int64_t row, int64_t k)
{
    row %= PERIOD;
    if (!trial->is_wide)
        return small_integer(trial->shape.precision, row, k, 1);
    if (trial->solves || (row % 2 && k == 1))
        return wide_integer(trial->shape.precision, row);
    return (struct scalar){row % 2 == 0 && k == 0, 0};
}

static struct scalar product_value(const struct trial *trial, int64_t row, int64_t col)
{
    struct scalar sum = SCALAR_ZERO;
    for (int64_t k = 0; k < trial->shape.k; k++) {
        const struct scalar a = left_value(trial, row, k);
        const struct scalar b = right_value(trial, col, k);
        sum.real += a.real * b.real - a.imaginary * b.imaginary;
        sum.imaginary += a.real * b.imaginary + a.imaginary * b.real;
    }
    return sum;
}

typedef struct scalar formula(const struct trial *trial, int64_t row, int64_t col);

/* `host` is room for the matrix. If `is_adjoint`, it is stored as its conjugate transpose. */
static struct device_matrix put(struct device *device, const struct trial *trial, void *host,
                                int64_t rows, int64_t cols, formula *value_at, bool is_adjoint)
{
    const enum precision precision = trial->shape.precision;
    const struct device_matrix stored =
        device_allocate(device, precision, is_adjoint ? cols : rows, is_adjoint ? rows : cols);
    const struct view array = view_of_array(host, precision, stored.rows, stored.cols);
    const struct view view = is_adjoint ? view_transpose(array) : array;
    for (int64_t col = 0; col < cols; col++) {
        for (int64_t row = 0; row < rows; row++) {
            const struct scalar value = value_at(trial, row, col);
            scalar_store(precision, view_address(&view, row, col),
                         is_adjoint ? scalar_conjugate(value) : value);
        }
    }
    device_write(device, stored, host);
    return is_adjoint ? device_adjoint(stored) : stored;
}

/* The solver is given the product, and must find the right factor. */
static bool is_right(const struct trial *trial, void *host)
{
    const struct shape *const shape = &trial->shape;
    const struct view result = view_of_array(host, shape->precision, shape->m, shape->n);
    for (int64_t row = 0; row < shape->m; row++) {
        for (int64_t first = 0; first < PERIOD; first++) {
            const struct scalar expected =
                trial->solves ? right_value(trial, first, row) : product_value(trial, row, first);
            for (int64_t col = first; col < shape->n; col += PERIOD) {
                const struct scalar found =
                    scalar_load(shape->precision, view_address(&result, row, col));
                if (found.real != expected.real || found.imaginary != expected.imaginary)
                    return false;
            }
        }
    }
    return true;
}

static struct device_matrix solve(struct device *device, const struct product_kernels *kernels,
                                  const struct trial *trial, void *host)
{
    const struct shape *const shape = &trial->shape;
    const struct device_matrix t = put(device, trial, host, shape->m, shape->k, left_value, false);
    const struct device_matrix b =
        put(device, trial, host, shape->m, shape->n, product_value, false);
    product_solve(device, kernels,
                  &(struct block_solve){t, device_transpose(b), device_transpose(b), SCALAR_ONE,
                                        .is_lower = true});
    return b;
}

/* The choice is bent to reach the accumulating and the splitting paths at this small size. */
static struct device_matrix multiply(struct device *device, struct product_kernels kernels,
                                     const struct trial *trial, void *host)
{
    const struct shape *const shape = &trial->shape;
    const struct kernel_code *const code = &kernels.choice.code;
    kernels.choice.launch_depth = trial->is_split ? 2 * shape->k + 64 : 64;
    kernels.choice.modular = trial->is_modular ? MODULAR_ALWAYS : MODULAR_NEVER;
    kernels.choice.groups_per_unit = trial->is_split ? 32 : 0;
    const struct factor factors[SIDE_COUNT] = {
        {put(device, trial, host, shape->m, shape->k, left_value, trial->is_transposed),
         SCALAR_ONE},
        {put(device, trial, host, shape->n, shape->k, right_value, !trial->is_transposed),
         SCALAR_ONE}};
    struct packed_factors packed = {.pitch = round_up(shape->k, code->depth_step)};
    for (enum side side = LEFT; side < SIDE_COUNT && !trial->is_direct; side++) {
        packed.buffers[side] = memory_allocate_bytes(
            device,
            kernel_packed_factor_bytes(code, shape->precision, side, factors[side].matrix.rows,
                                       packed.pitch),
            side == RIGHT && kernel_family(code)->right_in_image);
        product_pack(device, &kernels, side, &factors[side], &packed, 0, 0);
    }
    const struct device_matrix c = device_allocate(device, shape->precision, shape->m, shape->n);
    const int64_t planes = trial->is_split ? 2 * c.rows * c.cols * element_bytes(c.precision) : 0;
    product_multiply(
        device, &kernels,
        &(struct product){.unpacked = trial->is_direct ? factors : NULL,
                          .packed = &packed,
                          .depth = {0, shape->k},
                          .output = c,
                          .partial_sums = memory_allocate_bytes(device, planes, false)});
    return c;
}

static struct shape shape_of(const struct program *program, const struct trial *trial)
{
    const struct kernel_code *const code = &program->code;
    const int64_t parts = reals_per_element(program->precision);
    const int64_t direct_tile = code->direct_group * code->direct_items;
    const int64_t order = smaller(code->solve_rows, 64) - (code->solve_rows > 4 ? 3 : 0);
    if (trial->solves)
        return (struct shape){TRSM, program->precision, order, code->solve_cols + 1, order};
    if (trial->is_split)
        return (struct shape){GEMM, program->precision, 11, 13,
                              INT64_C(2) * LEAST_SLICE_DEPTH / parts + 3};
    return (struct shape){GEMM, program->precision,
                          (trial->is_direct ? direct_tile : kernel_tile(code, LEFT)) / parts + 3,
                          (trial->is_direct ? direct_tile : kernel_tile(code, RIGHT)) + 5,
                          trial->is_wide ? 2 : 64 / parts + 3};
}

static enum outcome run_trial(struct device *device, const struct product_kernels *kernels,
                              struct trial trial)
{
    const struct shape shape = trial.shape = shape_of(kernels->program, &trial);
    const int64_t longest = larger(larger(shape.m, shape.n), shape.k);
    void *const host = malloc((size_t)(longest * longest * element_bytes(shape.precision)));
    if (!host)
        return OUTCOME_SHORT_OF_MEMORY;
    device_begin(device);
    const struct device_matrix result = trial.solves ? solve(device, kernels, &trial, host)
                                                     : multiply(device, *kernels, &trial, host);
    if (device_read(device, host, result) && !is_right(&trial, host))
        device_decline(device);
    free(host);
    return device_end(device);
}

enum outcome self_check(struct device *device, const struct product_kernels *kernels)
{
    static const struct trial trials[] = {
        {.is_transposed = false},
        {.is_transposed = true, .is_split = true},
        {.is_wide = true},
        {.is_direct = true},
        {.is_direct = true, .is_wide = true},
        {.solves = true},
        {.solves = true, .is_wide = true},
        {.is_modular = true},
        {.is_modular = true, .is_transposed = true, .is_split = true},
        {.is_modular = true, .is_wide = true}};
    const bool is_modular = kernel_family(&kernels->program->code)->is_modular;
    const bool is_native =
        device_traits(device)->arithmetic[real_precision(kernels->program->precision)].is_ieee;
    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; i < COUNT_OF(trials) && outcome == OUTCOME_DONE; i++)
        if (trials[i].is_modular ? is_modular : is_native)
            outcome = run_trial(device, kernels, trials[i]);
    return outcome;
}
