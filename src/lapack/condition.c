/* gecon and pocon: the reciprocal condition number from factors. The norm of the inverse is
   estimated by Hager's method with Higham's refinements, as in LAPACK, so the result is LAPACK's up
   to rounding. The factors go up once, and each solve moves one vector. */
#include "device/transfer.h"
#include "lapack/routines.h"
#include "lapack/system_cost.h"

#include <math.h>
#include <stdlib.h>

/* The first argument is gecon's norm, and pocon's uplo. */
enum { FLAG, N, A, LDA, ANORM, RCOND, WORK, MORE_WORK, INFO };

enum { MOST_ITERATIONS = 5 };

struct estimator {
    struct job *job;
    struct system system;
    struct device_system on_device;
    bool is_infinity_norm; /* which is the 1-norm of the adjoint */
    int64_t n;
    struct view x, signs; /* columns in host memory */
};

static struct scalar element(const struct view *column, int64_t i)
{
    return scalar_load(column->precision, view_address(column, i, 0));
}

static void set_element(const struct view *column, int64_t i, struct scalar value)
{
    scalar_store(column->precision, view_address(column, i, 0), value);
}

static double magnitude(const struct view *column, int64_t i)
{
    const struct scalar value = element(column, i);
    return value.imaginary == 0 ? fabs(value.real) : hypot(value.real, value.imaginary);
}

/* Sets x to the inverse, or its adjoint, times `from`, and returns the 1-norm of that. LAPACK
   scales a solution that would come near overflow, so such a one declines the job. */
static double apply_inverse(struct estimator *estimator, const struct view *from, bool adjoint)
{
    struct device *const device = estimator->job->device;
    estimator->system.trans = adjoint != estimator->is_infinity_norm ? 'C' : 'N';
    device_write(device, estimator->on_device.b, from->origin);
    system_solve(estimator->job, &estimator->system, estimator->on_device);
    if (!device_read(device, estimator->x.origin, estimator->on_device.b))
        return 0;
    double sum = 0;
    for (int64_t i = 0; i < estimator->n; i++)
        sum += magnitude(&estimator->x, i);
    if (!(sum > 0 && sum < (real_precision(from->precision) == SINGLE ? 0x1p100 : 0x1p960)))
        device_decline(device);
    return sum;
}

/* Sets `signs` to those of x. Returns whether any has changed. */
static bool take_signs(const struct estimator *estimator)
{
    bool has_changed = is_complex(estimator->x.precision);
    for (int64_t i = 0; i < estimator->n; i++) {
        const struct scalar value = element(&estimator->x, i);
        const double size = magnitude(&estimator->x, i);
        const struct scalar zero_sign = {is_complex(estimator->x.precision) ? 1 : -1, 0};
        const struct scalar sign =
            size > 0 ? (struct scalar){value.real / size, value.imaginary / size} : zero_sign;
        has_changed |= sign.real != element(&estimator->signs, i).real;
        set_element(&estimator->signs, i, sign);
    }
    return has_changed;
}

static int64_t largest_element(const struct estimator *estimator)
{
    int64_t largest = 0;
    for (int64_t i = 1; i < estimator->n; i++)
        if (magnitude(&estimator->x, i) > magnitude(&estimator->x, largest))
            largest = i;
    return largest;
}

static double estimate_inverse_norm(struct estimator *estimator)
{
    const struct view *const x = &estimator->x;
    const int64_t n = estimator->n;
    for (int64_t i = 0; i < n; i++)
        set_element(x, i, (struct scalar){1 / (double)n, 0});
    double estimate = apply_inverse(estimator, x, false);
    if (n == 1)
        return estimate;

    /* The gradient points to the column of the inverse that is likely to be the largest. */
    take_signs(estimator);
    apply_inverse(estimator, &estimator->signs, true);
    for (int iteration = 2; iteration <= MOST_ITERATIONS; iteration++) {
        const int64_t column = largest_element(estimator);
        for (int64_t i = 0; i < n; i++)
            set_element(x, i, i == column ? SCALAR_ONE : SCALAR_ZERO);
        const double previous = estimate;
        estimate = apply_inverse(estimator, x, false);
        if (!take_signs(estimator) || estimate <= previous || iteration == MOST_ITERATIONS)
            break;
        apply_inverse(estimator, &estimator->signs, true);
        const double slope =
            is_complex(x->precision) ? magnitude(x, column) : element(x, column).real;
        if (slope == magnitude(x, largest_element(estimator)))
            break;
    }

    /* A ramp of alternating signs catches the matrices that mislead the search. */
    for (int64_t i = 0; i < n; i++)
        set_element(x, i, (struct scalar){(i % 2 ? -1 : 1) * (1 + (double)i / (double)(n - 1)), 0});
    return fmax(estimate, 2 * apply_inverse(estimator, x, false) / (3 * (double)n));
}

static struct system factors_of(const struct lapack_call *call)
{
    return system_of_factors(call, call->routine == &lapack_gecon ? LU_FACTORS : CHOLESKY_FACTOR, N,
                             A, false);
}

static bool describe(const struct lapack_call *call, struct lapack_work *work)
{
    enum { USUAL_SOLVES = 5 };
    const struct system system = factors_of(call);
    if ((system.factors == LU_FACTORS && !lapack_flag_is(call, FLAG, "1OI")) ||
        !system_describe(&system, false, work))
        return false;
    const double n = (double)work->n, parts = (double)reals_per_element(call->precision);
    work->cpu_flops = serial_flops(call, USUAL_SOLVES * 50 * parts * n * n);
    work->device_bytes = USUAL_SOLVES * n * n * (double)element_bytes(call->precision);
    work->steps += USUAL_SOLVES * (20 + n / 16);
    return true;
}

static enum outcome run(struct device *device, const struct lapack_call *call)
{
    const struct system system = factors_of(call);
    const int64_t n = system.a.cols.end;
    const double norm = lapack_real(call, ANORM);
    if (!(norm > 0 && isfinite(norm)) || !system_is_ordinary(&system))
        return OUTCOME_DECLINED;
    const struct view vectors = view_of_array(
        system_fits(device, &system, n) ? calloc((size_t)(2 * n), sizeof(union element)) : NULL,
        call->precision, n, 2);
    if (!vectors.origin)
        return OUTCOME_SHORT_OF_MEMORY;

    struct job job = job_begin(device);
    struct estimator estimator = {
        .job = &job,
        .system = system,
        .on_device = system_upload(&job, &system),
        .is_infinity_norm = system.factors == LU_FACTORS && lapack_flag(call, FLAG) == 'I',
        .n = n,
        .x = view_of_array(vectors.origin, call->precision, n, 1),
        .signs = view_of_array(view_address(&vectors, 0, 1), call->precision, n, 1)};
    estimator.on_device.b = device_allocate(device, call->precision, n, 1);
    const double inverse_norm = estimate_inverse_norm(&estimator);
    const enum outcome outcome = job_end(&job);
    free(vectors.origin);
    if (outcome == OUTCOME_DONE) {
        lapack_set_real(call, RCOND, 1 / inverse_norm / norm);
        lapack_set_integer(call, INFO, 0);
    }
    return outcome;
}

const struct lapack_routine lapack_gecon = {"gecon", "gecon", describe, device_prepare_blas, run};
const struct lapack_routine lapack_pocon = {"pocon", "pocon", describe, device_prepare_blas, run};
