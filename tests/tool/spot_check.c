/* The check that the tuner makes of every call that it times must tell right from wrong. */
#include "cpu/execute.h"
#include "tool/machine.h"
#include "tool/workload.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const struct shape shapes[] = {{GEMM, SINGLE, 67, 45, 3001},
                                      {GEMM, DOUBLE, 130, 257, 31},
                                      {TRSM, SINGLE, 200, 77, 200},
                                      {TRSM, DOUBLE, 129, 300, 129}};

enum mishap { NONE, NOTHING_WRITTEN, LAST_COLUMN_MISSED, LAST_STEP_MISSED };

static void expect(enum mishap mishap, bool passes)
{
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (mishap == LAST_STEP_MISSED && shapes[i].routine != GEMM)
            continue;
        const struct call call = workload_call(&shapes[i]);
        /* An earlier run leaves the right answer behind. */
        cpu_execute(machine_require_cpu_blas(), &call, call_region(&call));
        const struct spot_check check = spot_check_begin(&call);

        struct call faulty = call;
        struct region region = call_region(&call);
        region.along[RIGHT].end -= mishap == LAST_COLUMN_MISSED;
        for (enum side side = LEFT; side < SIDE_COUNT; side++)
            faulty.factor[side].cols.end -= mishap == LAST_STEP_MISSED;
        if (mishap != NOTHING_WRITTEN)
            cpu_execute(machine_require_cpu_blas(), &faulty, region);
        assert_int_equal(spot_check_passes(&check), passes);
    }
}

static void right_results_pass(void **state)
{
    (void)state;
    expect(NONE, true);
}

static void wrong_results_fail(void **state)
{
    (void)state;
    for (enum mishap mishap = NOTHING_WRITTEN; mishap <= LAST_STEP_MISSED; mishap++)
        expect(mishap, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(right_results_pass),
                                       cmocka_unit_test(wrong_results_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
