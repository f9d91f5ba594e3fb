/* Staging catches just the values beyond a screen's bounds, wherever they lie. */
#include "base/arithmetic.h"
#include "matrix/stage.h"
#include "unit.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

/* Columns long enough for the vector loop, with a ragged head and tail. */
enum { ROWS = 83, COLS = 2 };

static const struct screen bounds = {0x1p-20, 0x1p20};

static bool passes_with(struct screen screen, enum precision precision, int64_t place, double value)
{
    static double source[2 * ROWS * COLS], dense[2 * ROWS * COLS + 1];
    const enum precision real = real_precision(precision);
    for (int64_t i = 0; i < reals_per_element(precision) * ROWS * COLS; i++)
        scalar_store(real, (char *)source + i * element_bytes(real),
                     (struct scalar){i == place ? value : (double)(i % 3 - 1), 0});
    const struct view view = view_of_array(source, precision, ROWS, COLS);
    feclearexcept(FE_ALL_EXCEPT);
    const bool passes = stage(&view, (char *)(dense + 1), ROWS, screen, place % 2);
    assert_int_equal(screen_passes(screen, &view), passes);
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
    assert_memory_equal(source, dense + 1, (size_t)view_bytes(&view));
    return passes;
}

UNIT_TEST(bounds_are_sharp_at_every_place)
{
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
        const bool is_single = real_precision(precision) == SINGLE;
        const double ulp = is_single ? 0x1p-23 : 0x1p-52;
        const double good[] = {-0.0, bounds.least, -bounds.most};
        const double bad[] = {bounds.least * (1 - ulp / 2), -bounds.most * (1 + ulp), INFINITY,
                              -NAN, is_single ? 0x1p-149 : 0x1p-1074};
        for (int64_t place = 0; place < reals_per_element(precision) * ROWS * COLS; place++) {
            for (int i = 0; i < COUNT_OF(good); i++)
                assert_true(passes_with(bounds, precision, place, good[i]));
            assert_false(
                passes_with((struct screen){.most = bounds.most}, precision, place, bad[1]));
            for (int i = 0; i < COUNT_OF(bad); i++)
                assert_false(passes_with(bounds, precision, place, bad[i]));
        }
    }
}

UNIT_TEST(a_bound_of_zero_is_no_bound)
{
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
        assert_true(passes_with((struct screen){0}, precision, 40, NAN));
        assert_true(passes_with((struct screen){.least = 1}, precision, 40, NAN));
        assert_true(passes_with((struct screen){.most = 1}, precision, 40, 0x1p-140));
        assert_false(passes_with((struct screen){.most = 1e300}, precision, 40, INFINITY));
    }
}

UNIT_TEST(only_stored_elements_are_screened)
{
    double elements[] = {NAN, 1, NAN, NAN};
    double dense[COUNT_OF(elements)];
    struct view view = view_of_array(elements, DOUBLE, 2, 2);
    view.stored = LOWER;
    view.structure = UNIT_TRIANGULAR;
    assert_true(screen_passes(bounds, &view) && stage(&view, (char *)dense, 2, bounds, false));
    view.structure = TRIANGULAR;
    assert_false(screen_passes(bounds, &view) || stage(&view, (char *)dense, 2, bounds, false));
}

static struct call sgemm_with(double alpha, int64_t depth)
{
    return (struct call){GEMM, SINGLE, {alpha, 0}, .factor = {{.cols = {0, depth}}}};
}

UNIT_TEST(the_largest_operands_cannot_overflow)
{
    for (int64_t depth = 1; depth < INT32_MAX; depth = 3 * depth + 1) {
        for (int exponent = -149; exponent < 128; exponent += 4) {
            const struct call call = sgemm_with(ldexp(1, exponent), depth);
            const double most = screen_for_operands(&call, false).most;
            assert_true(most > 0 &&
                        8 * most * most * (double)depth * fmax(call.alpha.real, 1) < 0x1p127);
        }
    }
}

UNIT_TEST(alpha_must_be_finite)
{
    const struct call infinite = sgemm_with(INFINITY, 8), undefined = sgemm_with(NAN, 8);
    assert_false(screen_admits(&infinite, false) || screen_admits(&undefined, false));
    assert_false(passes_with(screen_for_operands(&infinite, false), SINGLE, 0, 1));
}

UNIT_TEST(a_device_that_flushes_takes_small_values_but_not_tiny_ones)
{
    const struct call call = sgemm_with(1, 1000);
    assert_true(passes_with(screen_for_operands(&call, true), SINGLE, 9, 1e-15));
    assert_false(passes_with(screen_for_operands(&call, true), SINGLE, 9, 1e-20));
    assert_true(passes_with(screen_for_operands(&call, false), SINGLE, 9, 1e-40));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_sharp_at_every_place),
        cmocka_unit_test(a_bound_of_zero_is_no_bound),
        cmocka_unit_test(only_stored_elements_are_screened),
        cmocka_unit_test(the_largest_operands_cannot_overflow),
        cmocka_unit_test(alpha_must_be_finite),
        cmocka_unit_test(a_device_that_flushes_takes_small_values_but_not_tiny_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
