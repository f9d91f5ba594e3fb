/* What the device makes of flags and of special values. Runs with the device forced. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <inttypes.h>
#include <math.h>

static bool every_flag(const char *routine)
{
    const blas_case test = awkward_case(routine);
    return all_variants_pass(&test, oracle_run_on_device);
}

static bool right_in_lower_case(const blas_case *test)
{
    blas_case lower = *test;
    lower.lower_case = true;
    return test->via != VIA_FORTRAN || oracle_run_on_device(&lower);
}

static bool every_lower_case_flag(const char *routine)
{
    const blas_case test = awkward_case(routine);
    return all_variants_pass(&test, right_in_lower_case);
}

/* With beta = 0 the oracle fills C with NaN. */
static bool nan_in_c_disappears(const char *routine)
{
    static const int64_t sizes[] = {1, 64, 65, 127, 128};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        blas_case test = square_case(routine, sizes[i]);
        test.beta = 0;
        for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
            if (!oracle_run_on_device(&test))
                return false;
    }
    return true;
}

/* Sets one element that the routine reads, chosen by the seed, and makes the call. */
static blas_problem call_with_element(const blas_case *test, double value)
{
    blas_problem problem = problem_make(test);
    const operand operands[] = {
        problem_a(&problem), problem_output(&problem, &problem.c), {.stored = &problem.b}};
    uint64_t state = test->seed;
    operand chosen = operands[random_between(&state, 0, problem.traits.has_b ? 2 : 1)];
    chosen.transposed = false;
    int64_t row, column;
    do { /* Dividing by an infinite diagonal gives 0, so there is no spread to see. */
        row = random_between(&state, 0, chosen.stored->rows - 1);
        column = random_between(&state, 0, chosen.stored->columns - 1);
    } while (!operand_stores(&chosen, row, column) ||
             (row == column && chosen.form == FORM_TRIANGULAR &&
              (problem.traits.solves || chosen.unit_diagonal)));
    storage_set(chosen.stored, row, column, value);
    problem_call(&problem);
    return problem;
}

static bool is_finite(double complex value)
{
    return isfinite(creal(value)) && isfinite(cimag(value));
}

/* Two finite values of the element show which results depend on it. Just those must be spoilt. */
static bool element_is_right(const blas_problem *small, const blas_problem *large,
                             const blas_problem *spoilt, double special, int64_t row,
                             int64_t column)
{
    const double complex got = storage_get(&spoilt->c, row, column);
    const double complex usual = storage_get(&small->c, row, column);
    if (storage_same(&small->c, &large->c, row, column))
        return storage_same(&small->c, &spoilt->c, row, column) || cabs(got - usual) < 1e-3;
    if (isinf(special) && !small->traits.is_complex && !small->traits.solves)
        return creal(got) == copysign(INFINITY, creal(storage_get(&large->c, row, column) - usual));
    return !is_finite(got);
}

static bool special_value_spreads(const blas_case *test, double special)
{
    const call_counts before = count_calls();
    blas_problem small = call_with_element(test, 0.5), large = call_with_element(test, 0x1p30);
    bool right = oracle_check(&large) && device_ran_since(before);
    blas_problem spoilt = call_with_element(test, special);
    /* Only in C, which the host scales by beta, does the value not make the device decline. The
       result may then have the CPU BLAS's own stray NaNs, and no others. */
    const bool declined = count_calls().rescued > before.rescued;
    set_mode(SHUNTBLAS_MODE_CPU);
    blas_problem on_cpu = call_with_element(test, special);
    set_mode(SHUNTBLAS_MODE_GPU);

    for (int64_t i = 0; right && i < small.c.rows * small.c.columns; i++) {
        const int64_t row = i % small.c.rows, column = i / small.c.rows;
        const double complex got = storage_get(&spoilt.c, row, column);
        right =
            element_is_right(&small, &large, &spoilt, special, row, column) ||
            (declined && !is_finite(got) && isnan(creal(storage_get(&on_cpu.c, row, column)))) ||
            complain("%g made %g%+gi at (%" PRId64 ", %" PRId64 ")", special, creal(got),
                     cimag(got), row, column);
    }
    if (!right)
        print_case(test);
    problem_free(&small);
    problem_free(&large);
    problem_free(&spoilt);
    problem_free(&on_cpu);
    return right;
}

static bool inf_and_nan_spread(const char *routine)
{
    uint64_t state = 1;
    for (int i = 0; i < 12; i++) {
        blas_case test = random_case(routine, &state, 2, i < 10 ? 24 : 72);
        test.rounded = true;
        test.beta = 0.7;
        if (!special_value_spreads(&test, i % 4 ? INFINITY : NAN))
            return false;
    }
    return true;
}

/* Scaling by a power of two keeps the products exact, as long as nothing is flushed to zero. */
static bool subnormals_survive(const char *routine)
{
    blas_case test = square_case(routine, 70);
    test.alpha = 1;
    test.beta = 0;
    blas_problem problem = problem_make(&test);
    const double tiny = problem.traits.is_single ? 0x1p-144 : 0x1p-1060;
    if (problem.traits.family == FAMILY_RANK_K)
        storage_scale(&problem.a, sqrt(tiny));
    else
        storage_scale(problem.traits.has_b ? &problem.b : &problem.c, tiny);
    return oracle_finish_on_device(&problem);
}

/* Large enough for a kernel on tensor cores, which might round its inputs. */
static bool identity_keeps_every_bit(const char *routine)
{
    blas_case test = {
        .routine = routine, .m = 520, .n = 520, .k = 520, .alpha = 1, .rounded = true};
    blas_problem problem = problem_make(&test);
    storage_scale(&problem.b, 0);
    for (int64_t i = 0; i < test.n; i++)
        storage_set(&problem.b, i, i, 1);
    const call_counts before = count_calls();
    problem_call(&problem);
    const bool right = storage_all_same(&problem.c, &problem.a) && device_ran_since(before);
    problem_free(&problem);
    return right;
}

int main(void)
{
    tap_result(all_routines_pass(every_flag), "every flag through every interface");
    tap_result(all_routines_pass(every_lower_case_flag), "Fortran flags in lower case");
    tap_result(all_routines_pass(nan_in_c_disappears), "with beta = 0, C is not read");
    tap_result(all_routines_pass(inf_and_nan_spread), "Inf and NaN spread as far as they should");
    tap_result(all_routines_pass(subnormals_survive), "subnormals are not flushed");
    for (int i = 0; i < 4; i++)
        tap_result(identity_keeps_every_bit(all_routines[i]), "%s keeps every bit",
                   all_routines[i]);
    return tap_finish();
}
