/* The arguments that bench and report make for every LAPACK routine, judged by the routine's own
   description and by a CPU library. */
#include "tool/lapack_workload.h"
#include "cpu/binding.h"
#include "lapack/arguments.h"
#include "lapack/routines.h"
#include "model/cost.h"
#include "unit.h"

static void require_valid(const struct shape *shape, struct cpu_library *library)
{
    struct lapack_workload workload;
    lapack_workload_open(&workload, shape, library);
    struct work work;
    assert_true(work_of_lapack(&workload.call, &work));
    assert_true(work.shape.m == shape->m && work.shape.n == shape->n);
    assert_true(work.cpu_flops > 0 && work.transfer_bytes > 0);
    if (library) {
        lapack_workload_reset(&workload);
        lapack_set_integer(&workload.call, workload.count - 1, 99);
        lapack_workload_forward(&workload);
        assert_int_equal(lapack_integer(&workload.call, workload.count - 1), 0);
    }
    lapack_workload_close(&workload);
}

UNIT_TEST(every_routine_succeeds_in_every_precision)
{
    const struct binding *const binding = binding_search("dgetrf_", NULL, false);
    assert_non_null(binding);
    for (int routine = ROUTINE_COUNT; routine < ALL_ROUTINE_COUNT; routine++) {
        if (lapack_routines[routine - ROUTINE_COUNT] == &lapack_qrdc2)
            continue; /* only R has it */
        for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
            struct shape shape = {(enum routine)routine, precision, 40, 30, 7};
            shape.m = lapack_workload_objection(&shape) ? shape.n : shape.m;
            assert_null(lapack_workload_objection(&shape));
            require_valid(&shape, NULL);
            require_valid(&shape, binding->to.library);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_routine_succeeds_in_every_precision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
