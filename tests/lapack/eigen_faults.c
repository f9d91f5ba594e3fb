/* usage: eigen_faults KIND POINTS

   The driver fails, or the server dies, at points spread over each call, and the results are still
   right. See ../harm/injection.h for KIND and POINTS. */
#include "../harm/injection.h"
#include "eigen.h"

#include <stdlib.h>

static bool is_solved(void *context)
{
    eigen_run(context);
    return eigen_is_right(context);
}

int main(int argc, char **argv)
{
    static const eigen_case cases[] = {
        {.stem = "syevd", .uplo = 'L'},
        {.stem = "sygvd", .uplo = 'U', .itype = 1},
        {.stem = "syevr", .uplo = 'U', .range = 'V', .vl = -2, .vu = 9},
    };
    require(argc == 3, "a kind of fault and a number of points");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        eigen_case test = cases[i];
        test.precision = 'd', test.jobz = 'V', test.n = 40;
        eigen_call call = eigen_new(test, random_element);
        tap_result(sweep_faults(argv[1], strtol(argv[2], NULL, 10), is_solved, &call), "d%s",
                   test.stem);
        eigen_free(&call);
    }
    return tap_finish();
}
