/* Runs seeded random cases of the routines named (default: all) past the oracle. */
#include "support/oracle.h"
#include "support/tap.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    bool on_cpu; /* otherwise every call must run on a device */
    int64_t cases, min_size, max_size, seed;
    spelling spelling;
} plan;

static bool routine_passes(const char *routine, const plan *wanted)
{
    uint64_t state = (uint64_t)wanted->seed;
    for (const char *letter = routine; *letter; letter++)
        state = next_random(&state) + (uint64_t)*letter;
    for (int64_t i = 0; i < wanted->cases; i++) {
        blas_case test = random_case(routine, &state, wanted->min_size, wanted->max_size);
        test.spelling = wanted->spelling;
        if (!(wanted->on_cpu ? oracle_run(&test) : oracle_run_on_device(&test)))
            return false;
    }
    return true;
}

static plan read_options(int argc, char **argv)
{
    static const struct option options[] = {{"cpu", no_argument, NULL, 'c'},
                                            {"cases", required_argument, NULL, 'n'},
                                            {"min-size", required_argument, NULL, 'l'},
                                            {"max-size", required_argument, NULL, 'h'},
                                            {"seed", required_argument, NULL, 's'},
                                            {0}};
    plan wanted = {.cases = 20, .min_size = 1, .max_size = 100, .seed = 1};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        const int64_t value = optarg ? strtoll(optarg, NULL, 10) : 0;
        if (option == 'c')
            wanted.on_cpu = true;
        else if (option == 'n')
            wanted.cases = value;
        else if (option == 'l')
            wanted.min_size = value;
        else if (option == 'h')
            wanted.max_size = value;
        else if (option == 's')
            wanted.seed = value;
        else
            exit(EXIT_FAILURE);
    }
    return wanted;
}

int main(int argc, char **argv)
{
    const plan wanted = read_options(argc, argv);
    const bool all = optind == argc;
    for (int i = 0; i < (all ? ROUTINE_COUNT : argc - optind); i++) {
        const char *routine = all ? all_routines[i] : argv[optind + i];
        tap_result(routine_passes(routine, &wanted), "%s", routine);
    }
    return tap_finish();
}
