/* Who shares a call, on made-up machines. */
#include "model/split.h"
#include "matrix/arguments.h"
#include "stream/shares.h"
#include "unit.h"

#include <math.h>

static const struct cpu_rates cpu = {.threads = 16, .flops_per_second = 500e9};

static struct device_rates card(double gflops)
{
    return (struct device_rates){.latency = 60e-6,
                                 .transfer_bytes_per_second = 25e9,
                                 .flops_per_second = gflops * 1e9,
                                 .memory_bytes_per_second = 500e9,
                                 .step_seconds = 6e-6};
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

static struct work product(int64_t edge)
{
    const struct call call = cube(GEMM, edge);
    return work_of_blas(&call);
}

static struct split fastest(int64_t edge, double first_gflops, double second_gflops)
{
    const struct device_rates cards[] = {card(first_gflops), card(second_gflops)};
    const struct work work = product(edge);
    return split_fastest(&work, cards, second_gflops > 0 ? 3 : 1, &cpu);
}

UNIT_TEST(a_fast_card_works_alone)
{
    for (int64_t edge = 256; edge <= 32768; edge *= 2) {
        const struct split split = fastest(edge, 50000, 0);
        assert_false(split.cpu_helps);
        assert_near(split.shares[0], 1, 1e-6);
    }
}

UNIT_TEST(a_card_as_slow_as_the_cpu_takes_half)
{
    const struct split split = fastest(4096, 500, 0);
    assert_true(split.cpu_helps);
    assert_near(split.shares[0], 0.5, 0.02);
}

UNIT_TEST(a_card_with_very_slow_doubles_leaves_them_to_the_cpu)
{
    const struct split split = fastest(4096, 40, 0);
    const struct work work = product(4096);
    assert_false(split_wins(&split, cost_on_cpu(&work, &cpu)));
}

UNIT_TEST(two_cards_share_by_their_rates)
{
    const struct split split = fastest(16384, 4000, 8000);
    assert_near(split.shares[1] / split.shares[0], 2, 0.2);
}

UNIT_TEST(a_second_card_that_adds_little_is_left_out)
{
    assert_true(fastest(8192, 200, 20000).shares[0] == 0);
    assert_true(fastest(128, 20000, 20000).shares[1] == 0);
}

UNIT_TEST(a_lapack_call_goes_whole_to_the_fastest_card)
{
    const struct device_rates cards[] = {card(400), card(0), card(500)};
    struct work work = product(8192);
    work.shape.routine = ROUTINE_COUNT;
    const struct split splits[] = {split_fastest(&work, cards, 5, &cpu),
                                   split_among_all(&work, cards, 5)};
    for (int i = 0; i < 2; i++)
        assert_true(splits[i].shares[2] == 1 && splits[i].shares[0] == 0 && !splits[i].cpu_helps);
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
        cmocka_unit_test(a_lapack_call_goes_whole_to_the_fastest_card),
        cmocka_unit_test(shares_of_a_triangle_hold_equal_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
