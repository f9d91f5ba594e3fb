/* Who shares a call, on made-up machines. */
#include "route/lineup.h"
#include "matrix/arguments.h"
#include "stream/shares.h"
#include "unit.h"

#include <math.h>

static const struct cost_model cpu = {.bytes_per_second = 80e9, .flops_per_second = 500e9};

static struct cost_model card(double gflops)
{
    return (struct cost_model){.latency = 60e-6,
                               .bytes_per_second = 25e9,
                               .flops_per_second = gflops * 1e9,
                               .overlaps = true};
}

static struct call cube(enum routine routine, int64_t edge)
{
    static double never_read;
    struct call call;
    assert_true(call_of_shape(&(struct shape){routine, DOUBLE, edge, edge, edge}, &never_read,
                              &never_read, &never_read, &call));
    return call;
}

static void assert_near(double value, double expected, double margin)
{
    assert_true(fabs(value - expected) <= margin);
}

static struct lineup fastest(int64_t edge, double first_gflops, double second_gflops)
{
    const struct cost_model cards[] = {card(first_gflops), card(second_gflops)};
    const struct cost_model *devices[MOST_DEVICES] = {&cards[0],
                                                      second_gflops > 0 ? &cards[1] : NULL};
    const struct call call = cube(GEMM, edge);
    return lineup_fastest(&call, devices, &cpu);
}

UNIT_TEST(a_fast_card_works_alone)
{
    for (int64_t edge = 256; edge <= 32768; edge *= 2) {
        const struct lineup lineup = fastest(edge, 50000, 0);
        assert_false(lineup.cpu_helps);
        assert_near(lineup.shares[0], 1, 1e-6);
    }
}

UNIT_TEST(a_card_as_slow_as_the_cpu_takes_half)
{
    const struct lineup lineup = fastest(4096, 500, 0);
    assert_true(lineup.cpu_helps);
    assert_near(lineup.shares[0], 0.5, 0.02);
}

UNIT_TEST(a_card_with_very_slow_doubles_leaves_them_to_the_cpu)
{
    const struct lineup lineup = fastest(4096, 40, 0);
    assert_false(lineup.cpu_helps);
    assert_true(lineup.seconds >
                cost_seconds(&cpu, &(struct shape){GEMM, DOUBLE, 4096, 4096, 4096}));
}

UNIT_TEST(two_cards_share_by_their_rates)
{
    const struct lineup lineup = fastest(16384, 4000, 8000);
    assert_near(lineup.shares[1] / lineup.shares[0], 2, 0.2);
}

UNIT_TEST(a_second_card_that_adds_little_is_left_out)
{
    assert_true(fastest(8192, 200, 20000).shares[0] == 0);
    assert_true(fastest(128, 20000, 20000).shares[1] == 0);
}

UNIT_TEST(shares_of_a_triangle_hold_equal_work)
{
    struct call call = cube(SYRK, 4096);
    for (call.out.stored = LOWER; call.out.stored <= UPPER; call.out.stored++) {
        for (int quarter = 0; quarter < 4; quarter++) {
            const struct range cols =
                share_region(&call, quarter / 4.0, (quarter + 1) / 4.0).along[RIGHT];
            int64_t elements = 0;
            for (int64_t col = cols.begin; col < cols.end; col++)
                elements += range_length(view_stored_rows(&call.out, col));
            assert_near((double)elements / (4096.0 * 4097 / 2), 0.25, 0.015);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_card_works_alone),
        cmocka_unit_test(a_card_as_slow_as_the_cpu_takes_half),
        cmocka_unit_test(a_card_with_very_slow_doubles_leaves_them_to_the_cpu),
        cmocka_unit_test(two_cards_share_by_their_rates),
        cmocka_unit_test(a_second_card_that_adds_little_is_left_out),
        cmocka_unit_test(shares_of_a_triangle_hold_equal_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
