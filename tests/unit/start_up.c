/* The start-up rule, on simulated programs. */
#include "route/start_up.h"
#include "unit.h"

#include <math.h>

#define START_SECONDS 0.5

static const struct device_model filled = {.is_measured = true,
                                           .has_device = true,
                                           .is_built = {true, true},
                                           .start_seconds = START_SECONDS};
static const struct device_model empty = {.has_device = true, .start_seconds = START_SECONDS};
static const struct device_model without_gpu = {.is_measured = true, .is_built = {true}};

/* Calls are counted from 1, and 0 stands for never. */
struct timeline {
    int first_asking, first_on_device;
};

/* A program of equal calls that a device does in a tenth of the time. The server is warm from call
   `warm_from` on. */
static struct timeline simulate(enum server_origin origin, const struct device_model *model,
                                int calls, double cpu_seconds, int warm_from)
{
    struct start_up start_up = {0};
    struct timeline run = {0};
    for (int call = 1; call <= calls && !run.first_on_device; call++) {
        const enum start_up_action action = start_up_decide(
            &start_up, &(struct opportunity){0, cpu_seconds, cpu_seconds / 10, origin, model,
                                             warm_from && call >= warm_from, false});
        if (action != STAY_ON_CPU && !run.first_asking)
            run.first_asking = call;
        if (action == SWITCH_NOW)
            run.first_on_device = call;
    }
    return run;
}

UNIT_TEST(a_standing_server_takes_the_first_call)
{
    assert_int_equal(simulate(SERVER_STANDING, &filled, 9, 1e-3, 0).first_on_device, 1);
    assert_int_equal(simulate(SERVER_STANDING, &empty, 9, 1e-3, 1).first_on_device, 1);
}

UNIT_TEST(under_run_the_switch_comes_after_50_ms)
{
    assert_int_equal(simulate(SERVER_OF_RUN, &filled, 9, 0.1, 0).first_on_device, 1);
    const struct timeline run = simulate(SERVER_OF_RUN, &filled, 99, 3e-3, 0);
    assert_int_equal(run.first_asking, 1);
    assert_int_equal(run.first_on_device, 17);
}

UNIT_TEST(a_private_server_starts_early_and_is_used_after_a_warm_start)
{
    const struct timeline run = simulate(SERVER_PRIVATE, &filled, 99, 0.035, 0);
    assert_int_equal(run.first_asking, 1);
    assert_int_equal(run.first_on_device, 16);
    assert_int_equal(simulate(SERVER_PRIVATE, &filled, 9, 1e-3, 0).first_asking, 0);
}

UNIT_TEST(a_program_of_one_call_never_waits_longer_than_the_call_gains)
{
    for (int size = 0; size < 40; size++) {
        const double seconds = 1e-3 * pow(1.3, size);
        const bool waits = simulate(SERVER_PRIVATE, &filled, 1, seconds, 0).first_on_device;
        assert_true(waits ? START_SECONDS + seconds / 10 < seconds : seconds < 2 * START_SECONDS);
    }
}

UNIT_TEST(with_the_cache_filled_the_server_s_speed_changes_nothing)
{
    for (enum server_origin origin = SERVER_PRIVATE; origin <= SERVER_STANDING; origin++)
        assert_int_equal(simulate(origin, &filled, 999, 7e-3, 1).first_on_device,
                         simulate(origin, &filled, 999, 7e-3, 0).first_on_device);
}

UNIT_TEST(with_an_empty_cache_only_a_long_call_waits)
{
    assert_int_equal(simulate(SERVER_OF_RUN, &empty, 99, 1, 0).first_on_device, 0);
    assert_int_equal(simulate(SERVER_OF_RUN, &empty, 99, 1, 3).first_on_device, 3);
    assert_int_equal(simulate(SERVER_PRIVATE, &empty, 99, 10, 0).first_on_device, 1);
}

UNIT_TEST(without_a_gpu_only_a_long_program_looks_again_and_none_waits)
{
    const struct timeline run = simulate(SERVER_PRIVATE, &without_gpu, 99, 2, 0);
    assert_int_equal(run.first_asking, 3);
    assert_int_equal(run.first_on_device, 0);
}

UNIT_TEST(a_second_topic_does_not_pay_for_the_start_again)
{
    struct start_up start_up = {0};
    struct opportunity call = {0, 1, 0.1, SERVER_PRIVATE, &filled, false, false};
    assert_int_equal(start_up_decide(&start_up, &call), SWITCH_NOW);
    call = (struct opportunity){
        topic_of(GEMM, DOUBLE), 0.3, 0.03, SERVER_PRIVATE, &filled, false, false};
    assert_int_equal(start_up_decide(&start_up, &call), SWITCH_NOW);
}

UNIT_TEST(on_busy_cores_one_call_starts_no_server)
{
    struct start_up start_up = {0};
    const struct opportunity call = {0, 0.2, 0.02, SERVER_PRIVATE, &filled, false, true};
    assert_int_equal(start_up_decide(&start_up, &call), STAY_ON_CPU);
    assert_int_equal(start_up_decide(&start_up, &call), WARM_UP_IN_BACKGROUND);
    assert_int_equal(start_up_decide(&start_up, &call), SWITCH_NOW);
}

UNIT_TEST(on_busy_cores_only_a_long_program_runs_beside_the_compiler)
{
    struct start_up start_up = {0};
    const struct opportunity call = {0, 1.5, 0.1, SERVER_OF_RUN, &empty, false, true};
    for (int i = 0; i < 6; i++)
        assert_int_equal(start_up_decide(&start_up, &call), WARM_UP_AT_EXIT);
    assert_int_equal(start_up_decide(&start_up, &call), WARM_UP_IN_BACKGROUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standing_server_takes_the_first_call),
        cmocka_unit_test(under_run_the_switch_comes_after_50_ms),
        cmocka_unit_test(a_private_server_starts_early_and_is_used_after_a_warm_start),
        cmocka_unit_test(a_program_of_one_call_never_waits_longer_than_the_call_gains),
        cmocka_unit_test(with_the_cache_filled_the_server_s_speed_changes_nothing),
        cmocka_unit_test(with_an_empty_cache_only_a_long_call_waits),
        cmocka_unit_test(without_a_gpu_only_a_long_program_looks_again_and_none_waits),
        cmocka_unit_test(on_busy_cores_one_call_starts_no_server),
        cmocka_unit_test(on_busy_cores_only_a_long_program_runs_beside_the_compiler),
        cmocka_unit_test(a_second_topic_does_not_pay_for_the_start_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
