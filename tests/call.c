/* A BLAS program for test scripts. It takes each argument as a step, and fails on a wrong result.

     ROUTINE:MxNxK[:TIMES]   makes a call and checks it
     row, fortran            the interface of the calls that follow (default: column-major)
     short-lda               makes those calls invalid; the output must then stay as it was
     counters                prints the counters of shuntblas.h
*/
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_counters(void)
{
    static const char *const names[] = {
        [SHUNTBLAS_DEVICE_CALLS] = "device_calls",   [SHUNTBLAS_CPU_CALLS] = "cpu_calls",
        [SHUNTBLAS_RESCUED_CALLS] = "rescued_calls", [SHUNTBLAS_KERNEL_LAUNCHES] = "launches",
        [SHUNTBLAS_UPLOADED_BYTES] = "uploaded",     [SHUNTBLAS_DOWNLOADED_BYTES] = "downloaded",
        [SHUNTBLAS_DEVICE_MEMORY] = "memory",        [SHUNTBLAS_DEVICE_MEMORY_PEAK] = "memory_peak",
        [SHUNTBLAS_PINNED_MEMORY] = "pinned"};
    for (shuntblas_counter counter = 0; counter < sizeof names / sizeof *names; counter++)
        printf("%s %" PRIu64 "\n", names[counter], read_counter(counter));
}

static bool refused_with_short_lda(const blas_case *test)
{
    blas_problem problem = problem_make(test);
    problem.a.leading--;
    problem_call(&problem);
    const bool unchanged = storage_all_same(&problem.c, &problem.original);
    problem_free(&problem);
    return unchanged || complain("an invalid call changed the output");
}

static int64_t next_number(char **rest, int64_t otherwise)
{
    return *rest ? strtoll(strsep(rest, "x:"), NULL, 10) : otherwise;
}

static bool call_step(char *step, blas_interface via, bool (*passes)(const blas_case *))
{
    blas_case test = square_case(strsep(&step, ":"), 0);
    require(step != NULL, "sizes after the routine's name");
    test.via = via;
    test.m = next_number(&step, 0);
    test.n = next_number(&step, test.m);
    test.k = next_number(&step, test.m);
    for (int64_t times = next_number(&step, 1); times > 0; times--)
        if (!passes(&test))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    blas_interface via = VIA_COLUMN_MAJOR;
    bool (*passes)(const blas_case *) = oracle_run;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "row") == 0)
            via = VIA_ROW_MAJOR;
        else if (strcmp(argv[i], "fortran") == 0)
            via = VIA_FORTRAN;
        else if (strcmp(argv[i], "short-lda") == 0)
            passes = refused_with_short_lda;
        else if (strcmp(argv[i], "counters") == 0)
            print_counters();
        else if (!call_step(argv[i], via, passes))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
