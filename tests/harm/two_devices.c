/* One call shared between two devices. These run under the layer, which sees who did the work. */
#include "injection.h"
#include "scenario.h"

#include <limits.h>

enum { ORDER = 300, CASES_PER_ROUTINE = 3, FAULT_STEPS = 6 };

static const char *const routines[] = {"dgemm", "dsymm", "dsyrk", "dsyr2k", "dtrmm", "dtrsm", NULL};

/* Gives the bytes of results that came from each device. The first call of all also measures them.
 */
static bool runs_on_both(const blas_case *test, long results[2])
{
    const layer_counts before = layer_count();
    if (!oracle_run_on_device(test))
        return false;
    const layer_counts after = layer_count();
    for (int device = 0; device < 2; device++) {
        results[device] = after.bytes_read[device] - before.bytes_read[device];
        if (results[device] == 0 || after.launches[device] == before.launches[device]) {
            print_case(test);
            return complain("device %d had no part in the call", device);
        }
    }
    return true;
}

static bool every_routine_is_shared(void)
{
    uint64_t state = 7;
    bool right = right_on_device();
    for (const char *const *routine = routines; *routine; routine++)
        for (int i = 0; right && i < CASES_PER_ROUTINE; i++) {
            const blas_case test = random_case(*routine, &state, ORDER / 2, ORDER);
            right = runs_on_both(&test, (long[2]){0});
        }
    return right;
}

/* Argument: the device that TEST_LAYER slows down. */
static bool faster_device_does_more(void)
{
    const blas_case test = square_case("dgemm", ORDER + ORDER);
    const bool slower = number_argument(0);
    long results[2] = {0};
    return right_on_device() && runs_on_both(&test, results) &&
           (results[slower] < results[!slower] ||
            complain("the shares were %ld and %ld bytes", results[0], results[1]));
}

/* The device fails at points spread over its part of the call, while the other goes on. */
static bool survives_failure_of(int device, const blas_case *test)
{
    layer_set("device=%d,late=%ld", device, LONG_MAX);
    if (!runs_on_both(test, (long[2]){0}))
        return false;
    const long commands = layer_count().calls;
    for (long step = 0; step <= FAULT_STEPS; step++) {
        const long other_before = layer_count().bytes_read[!device];
        layer_set("device=%d,late=%ld,lasting", device, 1 + (commands - 1) * step / FAULT_STEPS);
        if (!oracle_run(test))
            return false;
        const layer_counts counts = layer_count();
        if (counts.faults == 0 || counts.bytes_read[!device] == other_before)
            return complain("device %d did not fail, or the other did not work", device);
        layer_clear();
        if (!runs_on_both(test, (long[2]){0}))
            return false;
    }
    return true;
}

static bool one_fails_midway(void)
{
    bool right = right_on_device();
    for (int i = 0; right && routines[i]; i++) {
        const blas_case test = square_case(routines[i], ORDER / 2);
        right = survives_failure_of(i % 2, &test);
    }
    return right;
}

static bool survivor_takes_over(void)
{
    bool right = right_on_device();
    layer_set("device=0,fail=1,lasting,drains");
    for (int i = 0; right && i < 5; i++)
        right = right_anywhere();
    return right && (layer_count().faults > 0 || complain("nothing failed")) && right_on_device();
}

const scenario two_device_scenarios[] = {{"shared", every_routine_is_shared},
                                         {"unequal", faster_device_does_more},
                                         {"one-fails", one_fails_midway},
                                         {"survivor", survivor_takes_over},
                                         {0}};
