/* The arithmetic and the wording of `shuntblas run --report`, on totals that are made up. */
#include "tool/report/outcome.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct totals totals;
static char text[4096];

static int reset(void **state)
{
    (void)state;
    memset(&totals, 0, sizeof totals);
    totals.processes = totals.calling_processes = 1;
    return 0;
}

static void add(int routine, enum reason reason, int64_t calls, double seconds, double elsewhere)
{
    struct total *const total = &totals.of[DOUBLE][routine][reason];
    total->calls = calls;
    total->time = to_nanoseconds(seconds);
    *(reason_is_for_device(reason) ? &total->cpu_estimate : &total->best_case) =
        to_nanoseconds(elsewhere);
}

static void report(double wall_seconds)
{
    FILE *const stream = fmemopen(text, sizeof text, "w");
    assert_non_null(stream);
    outcome_print(stream, &totals, wall_seconds);
    fclose(stream);
}

static void assert_says(const char *words)
{
    if (!strstr(text, words))
        fail_msg("'%s' is missing from:\n%s", words, text);
}

static void gain_and_best_case_are_added_up(void **state)
{
    (void)state;
    add(GEMM, REASON_FASTER, 3, 1, 9);
    add(number_of_lapack_getrf, REASON_BUSY, 1, 2, 1);
    report(4);
    assert_says("ran for 4.000 s.\nThe calls that the library saw took 3.000 s, or 75% of that.");
    assert_says("dgetrf               1     2.000    50%  cpu  busy\n"
                "  dgemm                3     1.000    25%  gpu  faster\n");
    assert_says("busy: the GPU was busy");
    assert_says("saved 8.000 s: a speed-up of about 3.00.");
    assert_says("would save 1.000 s: a speed-up of about 1.33.");
    assert_null(strstr(text, "built-in"));
}

static void a_loss_is_called_a_loss(void **state)
{
    (void)state;
    add(GEMM, REASON_THRESHOLD, 1, 3, 1);
    report(4);
    assert_says("lost 2.000 s: a speed-up of about 0.50.");
}

static void no_gain_is_claimed_without_an_estimate(void **state)
{
    (void)state;
    add(GEMM, REASON_FORCED, 1, 3, 0);
    report(4);
    assert_says("Only auto mode estimates");
    assert_null(strstr(text, "speed-up"));
}

static void processes_are_taken_to_overlap(void **state)
{
    (void)state;
    totals.calling_processes = 4;
    totals.uses_built_in_rates = true;
    add(GEMM, REASON_NO_DEVICE, 4, 8, 4);
    report(4);
    assert_says("200% of that, summed over 4 processes");
    assert_says("a speed-up of about 1.33, if the processes all ran at once");
    assert_says("built-in rates");
}

static void threads_that_overlap_get_no_speed_up(void **state)
{
    (void)state;
    add(GEMM, REASON_BUSY, 4, 8, 1);
    report(4);
    assert_says("would save 7.000 s, summed over threads.");
}

static void everything_fits_on_a_screen(void **state)
{
    (void)state;
    totals.uses_built_in_rates = true;
    for (int routine = 0; routine < ALL_ROUTINE_COUNT; routine++)
        for (enum reason reason = 0; reason < REASON_COUNT; reason++)
            add(routine, reason, 1, 1, 0.5);
    report(10000);
    assert_says("all others");
    int lines = 0;
    for (const char *end = text; (end = strchr(end, '\n')); end++)
        lines++;
    assert_in_range(lines, 10, 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(gain_and_best_case_are_added_up, reset),
        cmocka_unit_test_setup(a_loss_is_called_a_loss, reset),
        cmocka_unit_test_setup(no_gain_is_claimed_without_an_estimate, reset),
        cmocka_unit_test_setup(processes_are_taken_to_overlap, reset),
        cmocka_unit_test_setup(threads_that_overlap_get_no_speed_up, reset),
        cmocka_unit_test_setup(everything_fits_on_a_screen, reset)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
