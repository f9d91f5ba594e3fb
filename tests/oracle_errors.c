/* The oracle must notice each kind of mistake. Here they are made on purpose, in right results. */
#include "support/oracle.h"
#include "support/tap.h"

#include <math.h>

static bool notices(blas_case test, int64_t row, int64_t column, double complex factor)
{
    blas_problem problem = problem_make(&test);
    problem_call(&problem);
    const bool right_before = oracle_check(&problem);
    const double complex value = storage_get(&problem.c, row, column);
    storage_set(&problem.c, row, column, isnan(creal(value)) || value == 0 ? 1 : value * factor);
    const bool right_after = oracle_check(&problem);
    problem_free(&problem);
    return right_before && !right_after;
}

static bool notices_nan(const char *routine)
{
    return notices(awkward_case(routine), 3, 5, NAN);
}

static bool notices_lost_digits(const char *routine)
{
    blas_case test = square_case(routine, 1);
    test.rounded = true;
    test.beta = 0;
    return notices(test, 0, 0, 1 + (traits_of(routine).is_single ? 0x1p-14 : 0x1p-43));
}

static bool notices_one_in_many(const char *routine)
{
    return notices(square_case(routine, 150), 148, 149, 1 + 0x1p-20);
}

static bool notices_padding(const char *routine)
{
    return notices(awkward_case(routine), traits_of(routine).updates_triangle ? 21 : 37, 0, 1);
}

int main(void)
{
    tap_result(all_routines_pass(notices_nan), "a NaN");
    tap_result(all_routines_pass(notices_lost_digits), "reduced precision");
    tap_result(all_routines_pass(notices_one_in_many), "one element of a large result");
    tap_result(all_routines_pass(notices_padding), "a write to padding");
    tap_result(notices(awkward_case("dsyrk"), 5, 3, 1), "a write to the other triangle");
    tap_result(notices(awkward_case("zherk"), 4, 4, 1 + I), "a diagonal that is not real");
    return tap_finish();
}
