/* Empty and non-standard calls go to the CPU BLAS even with the device forced, as it is here. Also
   tests the functions of shuntblas.h. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <dlfcn.h>
#include <math.h>

static bool forwarded(blas_problem *problem)
{
    const call_counts before = count_calls();
    problem_call(problem);
    return calls_since(before, (call_counts){.cpu = 1});
}

static blas_problem with_nan_inputs(const blas_case *test)
{
    blas_problem problem = problem_make(test);
    if (test->alpha == 0) {
        storage_scale(&problem.a, NAN);
        storage_scale(&problem.b, NAN);
    }
    return problem;
}

static bool same_as_openblas(const blas_case *test)
{
    char name[SYMBOL_SIZE];
    symbol_of(test, name);
    void *direct = dlsym(dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD), name);
    require(direct && (any_function)direct != find_function(name), "OpenBLAS's own routine");

    blas_problem expected = with_nan_inputs(test), actual = with_nan_inputs(test);
    problem_call_function(&expected, (any_function)direct);
    const bool same = forwarded(&actual) && storage_all_same(&actual.c, &expected.c);
    if (!same)
        print_case(test);
    problem_free(&expected);
    problem_free(&actual);
    return same;
}

static bool empty_sizes(const char *routine)
{
    const routine_traits traits = traits_of(routine);
    blas_case no_m = awkward_case(routine), no_n = no_m, no_k = no_m;
    no_m.m = no_n.n = no_k.k = 0;
    return (traits.updates_triangle || all_variants_pass(&no_m, same_as_openblas)) &&
           all_variants_pass(&no_n, same_as_openblas) &&
           (traits.has_side || all_variants_pass(&no_k, same_as_openblas));
}

static bool zero_alpha(const char *routine)
{
    blas_case test = awkward_case(routine);
    test.alpha = 0;
    for (int beta = 0; beta <= 2; beta++) {
        test.beta = beta;
        if (!all_variants_pass(&test, same_as_openblas))
            return false;
    }
    return true;
}

static bool conjugate_without_transpose(const char *routine)
{
    blas_case test = square_case(routine, 9);
    test.trans_a = 'R';
    const routine_family family = traits_of(routine).family;
    if (family != FAMILY_GENERAL && family != FAMILY_TRIANGULAR)
        return true;
    for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
        if (!same_as_openblas(&test))
            return false;
    return true;
}

static bool forwarded_and_right(blas_case test)
{
    blas_problem problem = problem_make(&test);
    const bool right = forwarded(&problem) && oracle_check(&problem);
    problem_free(&problem);
    return right;
}

static shuntblas_mode get_mode(void)
{
    return ((shuntblas_mode(*)(void))find_function("shuntblas_get_mode"))();
}

static bool mode_can_be_switched(void)
{
    const blas_case test = square_case("dgemm", 30);
    return get_mode() == SHUNTBLAS_MODE_GPU && set_mode(SHUNTBLAS_MODE_CPU) == 0 &&
           get_mode() == SHUNTBLAS_MODE_CPU && forwarded_and_right(test) &&
           set_mode(SHUNTBLAS_MODE_AUTO) == 0 && forwarded_and_right(test) &&
           set_mode(SHUNTBLAS_MODE_GPU) == 0 && oracle_run_on_device(&test);
}

int main(void)
{
    blas_case no_depth = square_case("sgemm", 4096);
    no_depth.k = 0;
    tap_result(all_routines_pass(empty_sizes), "a size of 0");
    tap_result(all_routines_pass(zero_alpha), "alpha = 0, with NaN in A and B");
    tap_result(all_routines_pass(conjugate_without_transpose), "OpenBLAS's ConjNoTrans");
    tap_result(forwarded_and_right(no_depth), "k = 0 scales a C of order 4096 by beta");
    tap_result(read_counter(SHUNTBLAS_KERNEL_LAUNCHES) == 0, "none of these launched a kernel");

    tap_result(mode_can_be_switched(), "shuntblas_set_mode overrides SHUNTBLAS_MODE");
    tap_result(set_mode((shuntblas_mode)3) == -1 && get_mode() == SHUNTBLAS_MODE_GPU,
               "an unknown mode is refused");
    tap_result(read_counter((shuntblas_counter)1000) == 0, "an unknown counter reads 0");
    return tap_finish();
}
