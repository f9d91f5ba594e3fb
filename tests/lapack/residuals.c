/* usage: residuals PRECISIONS "ROUTINE..." ORDER...

   Each LU, Cholesky and triangular routine named, or "all", runs on the device with every flag and
   kind of matrix in turn, and leaves small residuals. */
#include "system.h"

#include <stdlib.h>
#include <string.h>

static bool passes(system_case test)
{
    test_system system = system_make(test);
    const call_counts before = count_calls();
    system_call(&system);
    const bool is_right =
        calls_since(before, (call_counts){.device = 1}) && system_is_solved(&system);
    system_free(&system);
    return is_right || complain("in %d x %d, nrhs %d, flags %c%c%c, kind %d", test.m, test.n,
                                test.nrhs, test.uplo, test.trans, test.diag, test.kind);
}

/* Successive turns go through the flags at different rates, so that they meet in many ways. */
static system_case case_for(const char *routine, char precision, int order, int turn)
{
    system_case test = {.routine = routine,
                        .precision = precision,
                        .uplo = "LU"[turn % 2],
                        .trans = "NTC"[turn % 3],
                        .diag = "NU"[routine[0] == 't' ? turn / 2 % 2 : 0],
                        .m = order,
                        .n = order,
                        .nrhs = turn % 4 == 0 ? 1 : 1 + order * (turn % 4) / 3,
                        .kind = (enum matrix_kind)(routine[0] == 't' ? 0 : (turn + turn / 3) % 3)};
    if (routine_is(&test, "getrf") && turn % 3 > 0)
        *(turn % 3 == 1 ? &test.m : &test.n) += order / 2 + 3;
    return test;
}

int main(int argc, char **argv)
{
    static const char *const routines[] = {"getrf", "getrs", "gesv",  "getri", "gecon", "potrf",
                                           "potrs", "posv",  "potri", "pocon", "trtrs", "trtri"};
    enum { TURNS = 3 };
    require(argc > 3, "precisions, routines and orders");
    for (const char *precision = argv[1]; *precision; precision++) {
        for (size_t i = 0; i < sizeof routines / sizeof routines[0]; i++) {
            if (strcmp(argv[2], "all") != 0 && !strstr(argv[2], routines[i]))
                continue;
            bool all_pass = true;
            for (int turn = 0; turn < TURNS * (argc - 3); turn++) {
                const int order = (int)strtol(argv[3 + turn / TURNS], NULL, 10);
                all_pass &= passes(case_for(routines[i], *precision, order, turn));
            }
            tap_result(all_pass, "%c%s", *precision, routines[i]);
        }
    }
    return tap_finish();
}
