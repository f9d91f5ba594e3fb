/* Calibration against a BLAS that computes nothing, and is held up as on a busy machine. */
#include "route/calibrate.h"
#include "unit.h"

enum { DISTURBED_EDGE = 145 };

static int disturbances;

/* The leading parameters of Fortran's gemm. */
static void disturbed_gemm(const char *trans_a, const char *trans_b, const int64_t *m,
                           const int64_t *n, const int64_t *k)
{
    (void)trans_a;
    (void)trans_b;
    if (*m == DISTURBED_EDGE && *n == DISTURBED_EDGE && *k == DISTURBED_EDGE) {
        disturbances++;
        thread_nap(100 * MILLISECOND);
    }
}

UNIT_TEST(a_disturbed_timing_stays_near_its_own_shape)
{
    static struct cpu_library library = {.spelling = {"", ""}};
    library.routines[DOUBLE][GEMM].function = (blas_function)disturbed_gemm;
    struct cost_model model = {.bytes_per_second = 1e10, .flops_per_second = 1e9};
    assert_true(
        calibrate_refine(&(struct subject){.library = &library, .precision = DOUBLE}, &model));
    assert_true(disturbances > 0);

    const struct shape disturbed = {GEMM, DOUBLE, DISTURBED_EDGE, DISTURBED_EDGE, DISTURBED_EDGE};
    const struct shape large = {GEMM, DOUBLE, 4096, 4096, 4096};
    assert_true(cost_seconds(&model, &disturbed) > 10 * cost_rough_seconds(&model, &disturbed));
    assert_true(cost_seconds(&model, &large) < 1.01 * cost_rough_seconds(&model, &large));
}

/* The leading parameters of Fortran's trmm. */
static void lopsided_trmm(const char *side)
{
    if (*side == 'R')
        thread_nap(20 * MILLISECOND);
}

static void quick_gemm(void)
{
}

UNIT_TEST(each_side_of_a_routine_is_modelled_apart)
{
    static struct cpu_library library = {.spelling = {"", ""}};
    library.routines[DOUBLE][GEMM].function = quick_gemm;
    library.routines[DOUBLE][TRMM].function = (blas_function)lopsided_trmm;
    struct cost_model model = {.bytes_per_second = 1e10, .flops_per_second = 1e9};
    assert_true(
        calibrate_refine(&(struct subject){.library = &library, .precision = DOUBLE}, &model));

    const struct shape left = plane_shape(TRMM, DOUBLE, LEFT, 12, 30);
    const struct shape right = plane_shape(TRMM, DOUBLE, RIGHT, 12, 30);
    assert_true(cost_seconds(&model, &right) > 10 * cost_seconds(&model, &left));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disturbed_timing_stays_near_its_own_shape),
        cmocka_unit_test(each_side_of_a_routine_is_modelled_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
