/* Close races, between two mock libraries that count their calls. The one that stands for the
   device sleeps, and so loses however busy the machine is. */
#include "route/recheck.h"
#include "base/arithmetic.h"
#include "matrix/arguments.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLS = 30, CHECKED_AT = 11 };

static int probes;

static void quick_gemm(void)
{
    probes++;
}

static void sleepy_gemm(void)
{
    thread_nap(20 * MILLISECOND);
}

struct setting {
    uint64_t models;
    double device_seconds, credit;
    bool has_company;
};

/* Makes one call again and again. Returns the number of the first that the CPU wins, or 0. */
static int first_cpu_call(struct setting setting)
{
    static struct cpu_library quick = {.routines[DOUBLE][GEMM].function = quick_gemm};
    static struct cpu_library sleepy = {.routines[DOUBLE][GEMM].function = sleepy_gemm};
    /* With no matrices, since the program's own must never be touched. */
    struct call call;
    call_of_shape(&(struct shape){GEMM, DOUBLE, 300, 20, 100}, NULL, NULL, NULL, &call);
    struct ledger ledger = {.saved = setting.credit};
    int first = 0;
    probes = 0;
    for (int number = 1; number <= CALLS; number++) {
        struct race race = {&call, {.library = &quick},   {.library = &sleepy}, setting.models,
                            1e-3,  setting.device_seconds};
        recheck(&race, &ledger, !setting.has_company);
        if (!first && race.cpu_seconds < race.device_seconds)
            first = number;
    }
    return first;
}

UNIT_TEST(a_repeated_close_race_is_measured_once)
{
    assert_int_equal(first_cpu_call((struct setting){1, 0.9e-3, 1, false}), CHECKED_AT);
    assert_int_equal(probes, 5);
}

UNIT_TEST(nothing_is_measured_unless_close_affordable_and_alone)
{
    const struct setting settings[] = {
        {2, 0.1e-3, 1, false}, {3, 0.9e-3, 0, false}, {4, 0.9e-3, 1, true}};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        assert_int_equal(first_cpu_call(settings[i]), 0);
        assert_int_equal(probes, 0);
    }
}

static int in_earlier_run(struct setting setting, const char *cache)
{
    if (fork() == 0) {
        if (cache)
            setenv("XDG_CACHE_HOME", cache, 1);
        _exit(first_cpu_call(setting));
    }
    int status = 0;
    wait(&status);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

UNIT_TEST(a_later_run_switches_at_the_same_call_without_measuring)
{
    const struct setting setting = {5, 0.9e-3, 1, false};
    assert_int_equal(in_earlier_run(setting, NULL), CHECKED_AT);
    assert_int_equal(first_cpu_call(setting), CHECKED_AT);
    assert_int_equal(probes, 0);
}

UNIT_TEST(a_result_that_cannot_be_cached_is_not_used)
{
    assert_int_equal(in_earlier_run((struct setting){6, 0.9e-3, 1, false}, "/proc/nowhere"), 0);
}

static void assert_in_scratch(const struct view *view, const struct scratch *scratch)
{
    assert_in_range((uintptr_t)view_address(view, 0, 0), (uintptr_t)scratch->inputs,
                    (uintptr_t)scratch->output);
    assert_true(view_address(view, view->rows.end - 1, view->cols.end - 1) <
                scratch->output + scratch->output_bytes);
}

UNIT_TEST(an_imitation_is_a_valid_call_within_the_scratch)
{
    const double scalar[2] = {0.5, 0};
    for (int i = 0; i < ROUTINE_COUNT << 5; i++) {
        const enum routine routine = (enum routine)(i >> 5);
        const struct arguments given = {.routine = routine,
                                        .precision = DOUBLE_COMPLEX,
                                        .row_major = i & 1,
                                        .side = "LR"[i >> 1 & 1],
                                        .uplo = "LU"[i >> 2 & 1],
                                        .trans_a =
                                            (is_hermitian(routine) ? "NC" : "NT")[i >> 3 & 1],
                                        .trans_b = "NC"[i >> 4 & 1],
                                        .diag = 'N',
                                        .m = 7,
                                        .n = 13,
                                        .k = 29,
                                        .lda = 99,
                                        .ldb = 99,
                                        .ldc = 99,
                                        .alpha = scalar,
                                        .beta = scalar};
        struct call call;
        struct scratch scratch;
        assert_true(arguments_to_call(&given, &call));
        assert_true(scratch_open_like(&scratch, &call));
        const struct call imitation = scratch_imitation(&scratch, &call);
        assert_in_scratch(&imitation.factor[LEFT], &scratch);
        assert_in_scratch(&imitation.factor[RIGHT], &scratch);
        assert_in_scratch(&imitation.out, &scratch);

        union element alpha;
        union element beta;
        const struct arguments passed = arguments_of_call(&imitation, &alpha, &beta);
        struct call again;
        assert_true(arguments_to_call(&passed, &again));
        assert_int_equal(again.factor[LEFT].transposed, call.factor[LEFT].transposed);
        assert_int_equal(again.factor[RIGHT].transposed, call.factor[RIGHT].transposed);
        scratch_close(&scratch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_close_race_is_measured_once),
        cmocka_unit_test(nothing_is_measured_unless_close_affordable_and_alone),
        cmocka_unit_test(a_later_run_switches_at_the_same_call_without_measuring),
        cmocka_unit_test(a_result_that_cannot_be_cached_is_not_used),
        cmocka_unit_test(an_imitation_is_a_valid_call_within_the_scratch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
