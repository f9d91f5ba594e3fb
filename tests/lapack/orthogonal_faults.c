/* usage: orthogonal_faults KIND POINTS

   The driver fails, or the server dies, at points spread over each call, and the results are still
   right. See ../harm/injection.h for KIND and POINTS. With one point, only the first case runs. */
#include "../harm/injection.h"
#include "orthogonal.h"

#include <stdlib.h>

static bool is_right(void *context)
{
    return orthogonal_is_right(context);
}

int main(int argc, char **argv)
{
    orthogonal_case cases[] = {
        {"gels", "N", 'd', 20, 36, UNIFORM},   {"geqrf", "", 'd', 36, 20, UNIFORM},
        {"gelsd", "", 'd', 30, 18, LOW_RANK},  {"gesdd", "O", 'd', 30, 18, UNIFORM},
        {"gesvd", "SO", 'd', 18, 20, UNIFORM},
    };
    require(argc == 3, "a kind of fault and a number of points");
    const long points = strtol(argv[2], NULL, 10);
    for (size_t i = 0; i < (points == 1 ? 1 : sizeof cases / sizeof cases[0]); i++)
        tap_result(sweep_faults(argv[1], points, is_right, &cases[i]), "d%s %s", cases[i].routine,
                   cases[i].jobs);
    return tap_finish();
}
