/* Ordinary programs, for scripts that set the conditions. */
#include "scenario.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Prints the ids of this run's servers, after a call on the device. */
static bool print_servers(void)
{
    const bool right = right_on_device();
    const server_list servers = find_servers();
    for (int i = 0; i < servers.count; i++)
        printf("%d\n", servers.ids[i]);
    return right;
}

/* Makes a dgemm for each line of the input, which holds its order, and prints where it ran. */
static bool on_demand(void)
{
    for (char line[32]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        const blas_case test = square_case("dgemm", strtol(line, NULL, 10));
        const uint64_t before = count_calls().device;
        if (!oracle_run(&test))
            return false;
        puts(count_calls().device > before ? "device" : "cpu");
    }
    return true;
}

/* Argument: a plug-in whose constructor makes the first call. */
static bool call_in_constructor(void)
{
    return (dlopen(text_argument(0), RTLD_NOW) || complain("%s", dlerror())) && right_on_device();
}

const scenario call_scenarios[] = {{"count", count},
                                   {"answer", twice},
                                   {"on-device", right_on_device},
                                   {"servers", print_servers},
                                   {"on-demand", on_demand},
                                   {"constructor", call_in_constructor},
                                   {0}};
