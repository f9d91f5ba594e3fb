/* Backing off from a busy device, on simulated programs. */
#include <stdbool.h>

#include "route/back_off.h"
#include "unit.h"

#define CPU_SECONDS 4e-3
#define DEVICE_SECONDS 1e-3

enum { CALLS = 10000 };

struct timeline {
    double speed; /* as a factor of the CPU's */
    int on_device;
};

/* `device_seconds` gives what each call would really take there. */
static struct timeline simulate(double (*device_seconds)(int call))
{
    struct back_off back_off = {0};
    struct timeline run = {0};
    nanoseconds now = SECOND;
    for (int call = 0; call < CALLS; call++) {
        const bool is_paused = back_off_slowdown(&back_off, now) * DEVICE_SECONDS >= CPU_SECONDS;
        const double seconds = is_paused ? CPU_SECONDS : device_seconds(call);
        now += to_nanoseconds(seconds);
        run.on_device += !is_paused;
        if (!is_paused)
            back_off_note(&back_off,
                          &(struct offloaded_call){seconds, DEVICE_SECONDS, CPU_SECONDS, now});
    }
    run.speed = CALLS * CPU_SECONDS * (double)SECOND / (double)(now - SECOND);
    return run;
}

static double always_busy(int call)
{
    (void)call;
    return 5 * CPU_SECONDS;
}

static double often_busy(int call)
{
    return call % 2 ? 5 * CPU_SECONDS : DEVICE_SECONDS;
}

static double busy_at_first(int call)
{
    return call < CALLS / 10 ? 5 * CPU_SECONDS : DEVICE_SECONDS;
}

static double slow_but_faster_than_the_cpu(int call)
{
    (void)call;
    return 3 * DEVICE_SECONDS;
}

static double interrupted_now_and_then(int call)
{
    return call < 2 || call % 100 == 0 ? 10 * CPU_SECONDS : DEVICE_SECONDS;
}

UNIT_TEST(a_busy_device_costs_little)
{
    assert_true(simulate(always_busy).speed > 0.94);
    assert_true(simulate(often_busy).speed > 0.94);
}

UNIT_TEST(the_device_is_used_again_once_it_is_free)
{
    assert_true(simulate(busy_at_first).on_device > 0.85 * CALLS);
}

UNIT_TEST(a_device_that_still_wins_keeps_every_call)
{
    assert_int_equal(simulate(slow_but_faster_than_the_cpu).on_device, CALLS);
    assert_int_equal(simulate(interrupted_now_and_then).on_device, CALLS);
}

UNIT_TEST(a_pause_assumes_the_slowdown_that_was_seen)
{
    struct back_off back_off = {0};
    for (int call = 0; call < 3; call++)
        back_off_note(&back_off, &(struct offloaded_call){20 * DEVICE_SECONDS, DEVICE_SECONDS,
                                                          CPU_SECONDS, SECOND});
    assert_in_range((int)back_off_slowdown(&back_off, SECOND), 19, 20);
    assert_true(back_off_slowdown(&back_off, 3 * SECOND) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_busy_device_costs_little),
                                       cmocka_unit_test(a_pause_assumes_the_slowdown_that_was_seen),
                                       cmocka_unit_test(the_device_is_used_again_once_it_is_free),
                                       cmocka_unit_test(a_device_that_still_wins_keeps_every_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
