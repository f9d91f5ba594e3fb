/* usage: faults KIND POINTS "ROUTINE..."

   The driver fails, or the server dies, at points spread over each call, and the results are still
   right. See ../harm/injection.h for KIND and POINTS. */
#include "../harm/injection.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

static bool is_solved(void *context)
{
    system_call(context);
    return system_is_solved(context);
}

int main(int argc, char **argv)
{
    static const system_case cases[] = {
        {"getrf", 'd', 'L', 'N', 'N', 70, 50, 1, RANDOM},
        {"getrf", 'd', 'L', 'N', 'N', 40, 70, 1, RANDOM},
        {"gesv", 'd', 'L', 'N', 'N', 60, 60, 40, RANDOM},
        {"getrs", 'd', 'L', 'T', 'N', 40, 40, 50, RANDOM},
        {"getri", 'd', 'L', 'N', 'N', 50, 50, 1, RANDOM},
        {"posv", 'd', 'L', 'N', 'N', 50, 50, 40, RANDOM},
        {"posv", 'd', 'U', 'N', 'N', 50, 50, 40, RANDOM},
        {"potri", 'd', 'U', 'N', 'N', 50, 50, 1, RANDOM},
        {"pocon", 'd', 'L', 'N', 'N', 50, 50, 1, RANDOM},
    };
    require(argc == 4, "a kind of fault, a number of points, and routines");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const system_case *const test = &cases[i];
        if (strcmp(argv[3], "all") != 0 && !routine_is(test, argv[3]))
            continue;
        test_system system = system_make(*test);
        tap_result(sweep_faults(argv[1], strtol(argv[2], NULL, 10), is_solved, &system),
                   "%c%s, %d x %d, uplo %c", test->precision, test->routine, test->m, test->n,
                   test->uplo);
        system_free(&system);
    }
    return tap_finish();
}
