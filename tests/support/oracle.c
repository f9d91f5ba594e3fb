#include "oracle.h"

#include "counters.h"
#include "tap.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Multiply-adds up to which each element is checked on its own. Rounded data has a higher limit,
   because only exact sums are sure to show one wrong element. */
enum { EXACT_ELEMENTWISE_LIMIT = 1 << 15, ROUNDED_ELEMENTWISE_LIMIT = 1 << 22 };

/* y += scale * left * right * x */
static void apply_product(const blas_problem *problem, double complex scale, operand left,
                          operand right, const bounded *x, bounded *y)
{
    bounded *inner = bounded_vector(problem->test.k);
    operand_apply(&right, 1, x, inner);
    operand_apply(&left, scale, inner, y);
    free(inner);
}

static void apply_sided(const blas_problem *problem, double complex scale, operand other,
                        const bounded *x, bounded *y)
{
    const operand a = problem_a(problem);
    const bool left = problem->test.side == 'L';
    apply_product(problem, scale, left ? a : other, left ? other : a, x, y);
}

/* Each routine is an equation between matrices. Applies the difference of its two sides to x. */
static void apply_residual(const blas_problem *problem, const bounded *x, bounded *y)
{
    const blas_case *test = &problem->test;
    const operand a = problem_a(problem), b = {.stored = &problem->b};
    const operand before = problem_output(problem, &problem->original);
    const operand after = problem_output(problem, &problem->c);
    const bool hermitian = problem->traits.is_hermitian;
    const char flip = hermitian ? 'C' : 'T';
    if (problem->traits.solves) {
        operand_apply(&before, test->alpha, x, y);
        apply_sided(problem, -1, after, x, y);
        return;
    }
    operand_apply(&after, -1, x, y);
    operand_apply(&before, test->beta, x, y);
    if (problem->traits.has_side) {
        apply_sided(problem, test->alpha, problem->traits.has_b ? b : before, x, y);
    } else if (problem->traits.family == FAMILY_GENERAL) {
        apply_product(problem, test->alpha, a, operand_with(b, test->trans_b), x, y);
    } else if (problem->traits.family == FAMILY_RANK_K) {
        apply_product(problem, test->alpha, a, operand_with(a, flip), x, y);
    } else {
        const operand second = operand_with(b, test->trans_a);
        apply_product(problem, test->alpha, a, operand_with(second, flip), x, y);
        apply_product(problem, hermitian ? conj(test->alpha) : test->alpha, second,
                      operand_with(a, flip), x, y);
    }
}

static bool keeps_integers_exact(double complex scalar)
{
    return fmod(creal(scalar), 0.25) == 0 && fmod(cimag(scalar), 0.25) == 0;
}

/* The error allowed, relative to the sum of magnitudes. */
static double tolerance(const blas_problem *problem)
{
    const blas_case *test = &problem->test;
    if (!test->rounded && keeps_integers_exact(test->alpha) && keeps_integers_exact(test->beta))
        return 0;
    return (double)(test->k + 4) * (problem->traits.is_single ? FLT_EPSILON : DBL_EPSILON) *
           (problem->traits.is_complex ? 2 : 1);
}

/* Checks the columns from first up to end, as a sum with random weights. */
static bool columns_right(const blas_problem *problem, int64_t first, int64_t end)
{
    bounded *x = bounded_vector(problem->test.n), *residual = bounded_vector(problem->test.m);
    uint64_t state = ~problem->test.seed;
    for (int64_t column = first; column < end; column++)
        x[column].value = x[column].magnitude =
            column == first ? 1 : (long double)random_between(&state, 1, 1 << 16);
    apply_residual(problem, x, residual);

    const double allowed = tolerance(problem);
    bool right = true;
    for (int64_t row = 0; right && row < problem->test.m; row++) {
        const long double error = cabsl(residual[row].value);
        if (!isfinite(error) || error > allowed * residual[row].magnitude)
            right = complain("row %" PRId64 " of columns %" PRId64 " to %" PRId64
                             " is off by %Lg, where %Lg is allowed",
                             row, first, end - 1, error, allowed * residual[row].magnitude);
    }
    free(x);
    free(residual);
    return right;
}

static bool values_right(const blas_problem *problem)
{
    const blas_case *test = &problem->test;
    const int64_t limit =
        tolerance(problem) > 0 ? ROUNDED_ELEMENTWISE_LIMIT : EXACT_ELEMENTWISE_LIMIT;
    if (test->m * test->n * (test->k + 1) > limit)
        return columns_right(problem, 0, test->n);
    for (int64_t column = 0; column < test->n; column++)
        if (!columns_right(problem, column, column + 1))
            return false;
    return true;
}

static bool triangle_respected(const blas_problem *problem)
{
    const operand output = problem_output(problem, &problem->c);
    for (int64_t column = 0; column < problem->test.n; column++) {
        if (output.form == FORM_HERMITIAN && cimag(storage_get(&problem->c, column, column)) != 0)
            return complain("the diagonal is not real in column %" PRId64, column);
        for (int64_t row = 0; row < problem->test.n; row++)
            if (!operand_stores(&output, row, column) &&
                !storage_same(&problem->c, &problem->original, row, column))
                return complain("the other triangle was written at (%" PRId64 ", %" PRId64 ")", row,
                                column);
    }
    return true;
}

bool oracle_check(const blas_problem *problem)
{
    const bool right = (storage_padding_intact(&problem->c) || complain("padding was written")) &&
                       (!problem->traits.updates_triangle || triangle_respected(problem)) &&
                       values_right(problem);
    if (!right)
        print_case(&problem->test);
    return right;
}

static bool finish(blas_problem *problem)
{
    problem_call(problem);
    const bool right = oracle_check(problem);
    problem_free(problem);
    return right;
}

bool oracle_finish_on_device(blas_problem *problem)
{
    const call_counts before = count_calls();
    if (!finish(problem))
        return false;
    const bool ran = device_ran_since(before);
    if (!ran)
        print_case(&problem->test);
    return ran;
}

bool oracle_run(const blas_case *test)
{
    blas_problem problem = problem_make(test);
    return finish(&problem);
}

bool oracle_run_on_device(const blas_case *test)
{
    blas_problem problem = problem_make(test);
    return oracle_finish_on_device(&problem);
}
