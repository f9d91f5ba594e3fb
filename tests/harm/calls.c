/* Ordinary programs, for scripts that change the surroundings. */
#include "scenario.h"

#include <inttypes.h>
#include <stdio.h>

/* Arguments: routine, order, number of calls. Prints where they ran. */
static bool count(void)
{
    const blas_case test = square_case(text_argument(0), number_argument(1));
    const call_counts before = count_calls();
    for (long i = 0; i < number_argument(2); i++)
        if (!oracle_run(&test))
            return false;
    const call_counts after = count_calls();
    printf("device=%" PRIu64 " forwarded=%" PRIu64 " rescued=%" PRIu64 " launches=%" PRIu64 "\n",
           after.device - before.device, after.cpu - before.cpu, after.rescued - before.rescued,
           read_counter(SHUNTBLAS_KERNEL_LAUNCHES));
    return true;
}

static bool twice(void)
{
    const bool first = right_anywhere();
    return right_anywhere() && first;
}

const scenario call_scenarios[] = {
    {"count", count}, {"answer", twice}, {"on-device", right_on_device}, {0}};
