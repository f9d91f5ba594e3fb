#include "opencl/self_check.h"

#include "base/arithmetic.h"
#include "matrix/arguments.h"
#include "opencl/steps.h"

#include <stdlib.h>

/* The right factor's rows repeat this often, which makes the true product cheap to work out. Tiles
   are powers of two, so no slip in their indices can hide behind a prime. */
enum { PERIOD = 7 };

struct trial {
    enum routine routine;
    bool transposed, direct, split;
};

static struct scalar small_integer(enum precision precision, int64_t row, int64_t k, uint32_t salt)
{
    const uint32_t mixed = ((uint32_t)(row * 1031 + k) * 2 + salt) * UINT32_C(2654435761);
    return (struct scalar){(int)(mixed >> 29) - 4,
                           is_complex(precision) ? (int)(mixed >> 26 & 7) - 4 : 0};
}

static struct scalar left_value(const struct call *call, int64_t row, int64_t k)
{
    if (call->routine == TRSM && k >= row)
        return (struct scalar){k > row ? 0 : row % 2 ? 1 : -1, 0};
    return small_integer(call->precision, row, k, 0);
}

static struct scalar right_value(const struct call *call, int64_t row, int64_t k)
{
    return small_integer(call->precision, row % PERIOD, k, 1);
}

static struct scalar product_value(const struct call *call, int64_t row, int64_t col)
{
    struct scalar sum = SCALAR_ZERO;
    for (int64_t k = 0; k < call_depth(call); k++) {
        const struct scalar a = left_value(call, row, k);
        const struct scalar b = right_value(call, col, k);
        sum.real += a.real * b.real - a.imaginary * b.imaginary;
        sum.imaginary += a.real * b.imaginary + a.imaginary * b.real;
    }
    return sum;
}

typedef struct scalar formula(const struct call *call, int64_t row, int64_t col);

static void fill(const struct call *call, const struct view *view, formula *value_at)
{
    for (int64_t col = 0; col < view->cols.end; col++) {
        for (int64_t row = 0; row < view->rows.end; row++) {
            const struct scalar value = value_at(call, row, col);
            scalar_store(call->precision, view_address(view, row, col),
                         view->conjugated ? scalar_conjugate(value) : value);
        }
    }
}

/* trsm is given the product, and must find the right factor. */
static bool is_right(const struct call *call)
{
    for (int64_t row = 0; row < call->out.rows.end; row++) {
        for (int64_t first = 0; first < PERIOD; first++) {
            const struct scalar expected = call->routine == TRSM ? right_value(call, first, row)
                                                                 : product_value(call, row, first);
            for (int64_t col = first; col < call->out.cols.end; col += PERIOD) {
                const struct scalar found =
                    scalar_load(call->precision, view_address(&call->out, row, col));
                if (found.real != expected.real || found.imaginary != expected.imaginary)
                    return false;
            }
        }
    }
    return true;
}

static struct shape trial_shape(const struct program *program, const struct trial *trial)
{
    const struct kernel_code *const code = &program->code;
    const int64_t direct_tile = code->direct_group * code->direct_items;
    struct shape shape = {GEMM, program->precision,
                          (trial->direct ? direct_tile : kernel_tile(code, LEFT)) + 3,
                          (trial->direct ? direct_tile : kernel_tile(code, RIGHT)) + 5,
                          trial->split ? 3 * LEAST_SLICE_DEPTH + 3 : 64 + 3};
    if (trial->routine == TRSM) {
        shape.m = shape.k = smaller(code->solve_rows, 64) + 3;
        shape.n = code->solve_cols + 1;
    }
    return shape;
}

static struct call trial_call(const struct shape *shape, const struct trial *trial, char *memory,
                              int64_t matrix_bytes)
{
    struct call call;
    call_of_shape(shape, memory, memory + matrix_bytes, memory + 2 * matrix_bytes, &call);
    call.routine = trial->routine;
    if (trial->transposed) {
        call.factor[LEFT] = view_conjugate(
            view_transpose(view_of_array(memory, shape->precision, shape->k, shape->m)));
        call.factor[RIGHT] =
            view_of_array(memory + matrix_bytes, shape->precision, shape->n, shape->k);
    }
    fill(&call, &call.factor[LEFT], left_value);
    fill(&call, &call.factor[RIGHT], right_value);
    if (trial->routine == TRSM) {
        fill(&call, &call.out, product_value);
        call.factor[LEFT].structure = TRIANGULAR;
        call.factor[LEFT].stored = LOWER;
        call.factor[RIGHT] = view_transpose(call.out);
    }
    return call;
}

static enum verdict run_call(struct device *device, const struct call *call,
                             const struct limits *limits)
{
    struct executor *const executor = &device->executor;
    const bool fits = plan_make(&executor->plan, call, call_region(call), limits);
    if (!succeeded(&device->fault, fits ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE, "checking a kernel"))
        return CHECK_NOT_RUN;
    executor->start(executor);
    if (executor->finish(executor).outcome != OUTCOME_DONE)
        return CHECK_NOT_RUN;
    return is_right(call) ? CHECK_RIGHT : CHECK_WRONG;
}

static enum verdict run_trial(struct device *device, const struct kernel_choice *kernel,
                              const struct trial *trial)
{
    const struct shape shape = trial_shape(device->program, trial);
    const int64_t longest = larger(larger(shape.m, shape.n), shape.k);

    /* Limits that reach the accumulating and the splitting paths at this small size. */
    struct limits limits = device_limits(device, kernel);
    limits.budget = larger(limits.budget, MIB - IMAGE_ROW_BYTES);
    limits.kernel.direct_below = trial->direct ? longest + 1 : 0;
    limits.kernel.launch_depth = trial->split ? LONGEST_RUN : 64;
    limits.kernel.groups_per_unit = trial->split ? 32 : 0;

    const int64_t matrix_bytes = longest * longest * element_bytes(shape.precision);
    char *const memory = calloc(3, (size_t)matrix_bytes);
    if (!memory) {
        succeeded(&device->fault, CL_OUT_OF_HOST_MEMORY, "checking a kernel");
        return CHECK_NOT_RUN;
    }
    const struct call call = trial_call(&shape, trial, memory, matrix_bytes);
    const enum verdict verdict = run_call(device, &call, &limits);
    free(memory);
    return verdict;
}

enum verdict self_check(struct device *device, const struct kernel_choice *kernel)
{
    static const struct trial trials[] = {{.routine = GEMM},
                                          {.routine = GEMM, .transposed = true, .split = true},
                                          {.routine = GEMM, .direct = true},
                                          {.routine = TRSM}};
    enum verdict verdict = CHECK_RIGHT;
    device->is_on_trial = true;
    for (int i = 0; i < COUNT_OF(trials) && verdict == CHECK_RIGHT; i++) {
        verdict = run_trial(device, kernel, &trials[i]);
        if (verdict == CHECK_NOT_RUN && !device->is_dropped &&
            fault_is_lack_of_memory(&device->fault) && device->budget > MIB) {
            device->budget = MIB;
            verdict = run_trial(device, kernel, &trials[i]);
        }
    }
    device->is_on_trial = false;
    return verdict;
}
