/* usage: orthogonal_residuals PRECISIONS "ROUTINE..."|all uniform|hard MxN...

   Every job of each routine is right on the device. `hard` adds the other kinds of matrix. */
#include "orthogonal.h"

#include <stdlib.h>
#include <string.h>

#define KIND(kind) (1U << (kind))
#define EVERY_KIND (KIND(KIND_COUNT) - 1)
/* The kinds that least squares can be compared on. */
#define CLEAR_RANK                                                                                 \
    (KIND(CENTRED) | KIND(LOW_RANK) | KIND(ALL_ONES) | KIND(IDENTITY) | KIND(REPEATED))

static const struct variant {
    const char *routine, *jobs;
    unsigned hard_kinds;
} variants[] = {
    {"geqrf", "", EVERY_KIND},
    {"gels", "N", KIND(IDENTITY)},
    {"gels", "T", 0},
    {"gelsd", "", CLEAR_RANK},
    {"gesdd", "A", KIND(LOW_RANK)},
    {"gesdd", "S", EVERY_KIND},
    {"gesdd", "O", 0},
    {"gesdd", "N", KIND(ALL_ONES)},
    {"gesvd", "AA", KIND(CENTRED)},
    {"gesvd", "SO", 0},
    {"gesvd", "ON", 0},
    {"gesvd", "NS", 0},
    {"gesvd", "NN", KIND(GRADED)},
};

static bool is_listed(const char *list, const char *routine)
{
    const char *const found = strstr(list, routine);
    return strcmp(list, "all") == 0 || (found && strchr(" ", found[strlen(routine)]));
}

static void try_variant(const struct variant *variant, char precision, int m, int n, bool is_hard)
{
    const bool is_adjoint = variant->jobs[0] == 'T' && strchr("cz", precision);
    for (matrix_kind kind = UNIFORM; kind < KIND_COUNT; kind++) {
        if (kind != UNIFORM && !(is_hard && variant->hard_kinds & KIND(kind)))
            continue;
        const orthogonal_case test = {
            variant->routine, is_adjoint ? "C" : variant->jobs, precision, m, n, kind};
        const call_counts before = count_calls();
        const bool is_right = orthogonal_is_right(&test);
        const uint64_t calls = strcmp(test.routine, "geqrf") == 0 ? 6 : 1;
        tap_result(
            is_right && device_ran_since(before) && count_calls().device - before.device == calls,
            "%c%s %s, %d x %d, %s", precision, test.routine, test.jobs, m, n, kind_names[kind]);
    }
}

int main(int argc, char **argv)
{
    require(argc > 4, "precisions, routines, kinds and sizes");
    for (const char *precision = argv[1]; *precision; precision++) {
        for (int i = 4; i < argc; i++) {
            char *rest = NULL;
            const int m = (int)strtol(argv[i], &rest, 10);
            require(*rest == 'x', "a size such as 30x20");
            const int n = (int)strtol(rest + 1, NULL, 10);
            for (size_t v = 0; v < sizeof variants / sizeof variants[0]; v++)
                if (is_listed(argv[2], variants[v].routine))
                    try_variant(&variants[v], *precision, m, n, strcmp(argv[3], "hard") == 0);
        }
    }
    return tap_finish();
}
