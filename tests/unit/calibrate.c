/* Calibration against a BLAS that computes nothing, and is held up as on a busy machine. */
#include "route/calibrate.h"
#include "unit.h"

enum { DISTURBED_EDGE = 128 };

static int disturbances;

/* The leading parameters of Fortran's gemm. */
static void disturbed_gemm(const char *trans_a, const char *trans_b, const int64_t *m,
                           const int64_t *n, const int64_t *k)
{
    (void)trans_a;
    (void)trans_b;
    if (*m == DISTURBED_EDGE && *n == DISTURBED_EDGE && *k == DISTURBED_EDGE) {
        disturbances++;
        thread_nap(50 * MILLISECOND);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disturbed_timing_stays_near_its_own_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
