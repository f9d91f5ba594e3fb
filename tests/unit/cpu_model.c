/* The CPU's model over several runs, with libraries that compute nothing. */
#include "model/cpu_model.h"
#include "base/thread.h"
#include "matrix/arguments.h"
#include "unit.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int products;

static void quick_gemm(void)
{
    products++;
}

static void slow_gemm(void)
{
    thread_nap(MILLISECOND);
}

static int one_thread(void)
{
    return 1;
}

/* The model that a new process would have. */
static struct cpu_model *next_run(const char *name, blas_function gemm)
{
    enum { MOST_RUNS = 16 };
    static _Atomic(struct cpu_model *) lists[MOST_RUNS];
    static int runs;
    char path[32];
    snprintf(path, sizeof path, "%s", name);
    struct cpu_library library = {.path = path, .count_threads = one_thread};
    library.routines[DOUBLE][GEMM].function = gemm;
    return cpu_model_for(&lists[runs++], &library, DOUBLE);
}

static double rate(const struct cpu_model *model)
{
    return cpu_model_rates(model).flops_per_second;
}

/* Tells the model of a product that ran at a given rate. */
static void teach(struct cpu_model *model, int64_t edge, int64_t depth, double flops_per_second)
{
    struct call call;
    assert_true(
        call_of_shape(&(struct shape){GEMM, DOUBLE, edge, edge, depth}, NULL, NULL, NULL, &call));
    const struct work work = work_of_blas(&call);
    cpu_model_learn(model, &work, cost_on_cpu(&work, &(struct cpu_rates){1, flops_per_second, 0}));
}

UNIT_TEST(a_slow_library_is_known_at_once)
{
    assert_true(rate(next_run("slow", slow_gemm)) < 2e9);
    assert_true(rate(next_run("quick", quick_gemm)) > 20e9);
}

UNIT_TEST(the_first_run_keeps_its_best_timing_and_later_runs_measure_nothing)
{
    struct cpu_model *const first = next_run("timed", quick_gemm);
    assert_true(cpu_model_is_learning(first) && !cpu_model_is_timed(first));
    teach(first, 2000, 2000, 30e9);
    teach(first, 2000, 2000, 70e9);
    teach(first, 2000, 2000, 40e9);
    products = 0;
    const struct cpu_model *const second = next_run("timed", quick_gemm);
    assert_true(fabs(rate(second) - 70e9) < 1e6 && rate(second) == rate(first));
    assert_false(cpu_model_is_learning(second));
    assert_int_equal(products, 0);
}

UNIT_TEST(short_and_thin_calls_tell_nothing)
{
    struct cpu_model *const model = next_run("untold", quick_gemm);
    teach(model, 200, 200, 10e9);
    teach(model, 8000, 4, 10e9);
    assert_false(cpu_model_is_timed(model));
    assert_true(cpu_model_is_learning(next_run("untold", quick_gemm)));
}

UNIT_TEST(a_disturbed_timing_does_limited_harm)
{
    struct cpu_model *const model = next_run("disturbed", quick_gemm);
    const double guess = rate(model);
    teach(model, 2000, 2000, guess / 50);
    assert_true(rate(model) >= guess / 2 && rate(model) < guess);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int main(void)
{
    char cache[] = P_tmpdir "/shuntblas-test-XXXXXX";
    if (!mkdtemp(cache) || setenv("XDG_CACHE_HOME", cache, true) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_library_is_known_at_once),
        cmocka_unit_test(the_first_run_keeps_its_best_timing_and_later_runs_measure_nothing),
        cmocka_unit_test(short_and_thin_calls_tell_nothing),
        cmocka_unit_test(a_disturbed_timing_does_limited_harm)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(cache, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return failures;
}
