/* The start-up policy, on simulated programs. */
#include "route/start_up.h"
#include "unit.h"

#include <math.h>

struct timeline {
    double worst_ratio; /* to the program alone, had it ended after any of its calls */
    double seconds;
    int first_on_device, first_warming; /* calls, from 1; 0 for never */
};

/* Assumes the worst: a warm-up in the background slows the program by its whole length. */
static struct timeline simulate(int calls, double cpu, double device, double start_up)
{
    struct ledger ledger = {0};
    struct warm_up warm_up = {0};
    struct timeline run = {0};
    for (int call = 1; call <= calls; call++) {
        ledger.alone += cpu;
        const bool was_cold = warm_up.phase == WARM_UP_NOT_STARTED;
        if (warm_up.phase != WARM_UP_DONE &&
            start_up_decide(&ledger, &warm_up, start_up, cpu, device) == START_IN_BACKGROUND)
            run.first_warming = call;
        if (was_cold && warm_up.phase != WARM_UP_NOT_STARTED)
            run.seconds += start_up;
        if (warm_up.phase == WARM_UP_DONE && !run.first_on_device)
            run.first_on_device = call;
        run.seconds += warm_up.phase == WARM_UP_DONE ? device : cpu;
        run.worst_ratio = fmax(run.worst_ratio, run.seconds / (call * cpu));
    }
    return run;
}

UNIT_TEST(no_program_loses_a_quarter_whenever_it_ends)
{
    for (int size = 0; size < 30; size++) {
        const double cpu = 1e-4 * pow(1.5, size);
        for (int speed = 1; speed <= 8; speed++)
            for (int tenths = 1; tenths <= 30; tenths += 4)
                assert_true(simulate(20000, cpu, cpu / pow(1.6, speed), tenths / 10.0).worst_ratio <
                            1.25);
    }
}

UNIT_TEST(one_large_call_pays_at_once)
{
    const struct timeline run = simulate(1, 1.0, 0.03, 0.6);
    assert_int_equal(run.first_on_device, 1);
    assert_int_equal(run.first_warming, 0);
}

UNIT_TEST(a_short_program_never_starts_a_device)
{
    const struct timeline run = simulate(1000, 1e-3, 2e-4, 0.6);
    assert_int_equal(run.first_warming, 0);
    assert_int_equal(run.first_on_device, 0);
}

UNIT_TEST(many_small_calls_go_on_beside_the_warm_up_and_then_gain)
{
    const struct timeline run = simulate(10000, 0.01, 0.002, 0.6);
    assert_in_range(run.first_warming, 240, 400);
    assert_in_range(run.first_on_device - run.first_warming, 55, 65);
    assert_true(run.seconds < 25);
}

UNIT_TEST(a_slight_gain_must_add_up_to_the_start_up_first)
{
    assert_in_range(simulate(10000, 0.01, 0.0099, 0.6).first_warming, 5990, 6010);
}

UNIT_TEST(savings_can_be_spent_but_only_once)
{
    struct ledger ledger = {.saved = 1};
    assert_true(ledger_spend(&ledger, 0.8));
    assert_false(ledger_spend(&ledger, 0.8));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_program_loses_a_quarter_whenever_it_ends),
        cmocka_unit_test(one_large_call_pays_at_once),
        cmocka_unit_test(a_short_program_never_starts_a_device),
        cmocka_unit_test(many_small_calls_go_on_beside_the_warm_up_and_then_gain),
        cmocka_unit_test(a_slight_gain_must_add_up_to_the_start_up_first),
        cmocka_unit_test(savings_can_be_spent_but_only_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
