/* Makes every argument of every routine invalid in turn, and prints what the error handler heard.
   The output must be the same with shuntblas as without. The handler leaves by longjmp, as R's
   does. With an argument, valid calls follow, and must be counted and offloaded as ever. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void xerbla_(const char *routine, const int *position, size_t length);
void cblas_xerbla(int position, const char *routine, const char *format, ...);

static jmp_buf after_call;

void xerbla_(const char *routine, const int *position, size_t length)
{
    printf(" xerbla(%.*s, %d)", (int)(length < 6 ? length : 6), routine, *position);
    longjmp(after_call, 1);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...)
{
    (void)format;
    printf(" cblas_xerbla(%s, %d)", routine, position);
    longjmp(after_call, 1);
}

static void call_and_catch(const char *name, const blas_arguments *arguments)
{
    if (setjmp(after_call) == 0)
        invoke(find_function(name), arguments);
}

/* Returns false if the argument is of a kind that cannot be invalid. */
static bool spoil(blas_arguments *arguments, int position, blas_interface via)
{
    uint64_t *word =
        via == VIA_FORTRAN ? arguments->referenced[position] : &arguments->words[position];
    const char role = arguments->roles[position];
    if (role == 'f')
        *word = '?';
    else if (role == 'd')
        *word = UINT64_MAX;
    else if (role == 'l')
        --*word;
    return strchr("fdl", role) != NULL;
}

static void report_call(const blas_problem *problem, const blas_arguments *arguments, int position)
{
    char name[SYMBOL_SIZE];
    symbol_of(&problem->test, name);
    printf("%s via %d, argument %d:", name, problem->test.via, position);
    call_and_catch(name, arguments);
    puts(storage_all_same(&problem->c, &problem->original) ? " unchanged" : " changed");
}

static bool report_each_argument(const blas_case *test)
{
    blas_arguments arguments;
    blas_problem problem = problem_make(test);
    problem_seal(&problem);
    for (int position = 0; position < MOST_WORDS; position++) {
        arguments_of(&problem, &arguments);
        if (position < arguments.word_count && spoil(&arguments, position, test->via))
            report_call(&problem, &arguments, position);
    }
    problem_free(&problem);
    return true;
}

static void report_as_it_is(const blas_case *test)
{
    blas_arguments arguments;
    blas_problem problem = problem_make(test);
    problem_seal(&problem);
    arguments_of(&problem, &arguments);
    report_call(&problem, &arguments, -1);
    problem_free(&problem);
}

static bool report_routine(const char *routine)
{
    blas_case test = {.routine = routine, .m = 3, .n = 5, .k = 4, .alpha = 2, .beta = 3};
    const routine_traits traits = traits_of(routine);
    all_variants_pass(&test, report_each_argument);
    /* A transpose that only the routine's sibling takes. */
    test.trans_a = traits.is_hermitian ? 'T' : 'C';
    if (traits.updates_triangle && traits.is_complex)
        for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
            report_as_it_is(&test);
    return true;
}

static bool valid_calls_still_work(void)
{
    blas_case test = square_case("dgemm", 20);
    const call_counts before = count_calls();
    bool right = true;
    for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
        right &= set_mode(SHUNTBLAS_MODE_CPU) == 0 && oracle_run(&test) &&
                 set_mode(SHUNTBLAS_MODE_GPU) == 0 && oracle_run(&test);
    return right &&
           calls_since(before, (call_counts){.device = INTERFACE_COUNT, .cpu = INTERFACE_COUNT});
}

int main(int argc, char **argv)
{
    (void)argv;
    all_routines_pass(report_routine);
    return argc == 1 || valid_calls_still_work() ? EXIT_SUCCESS : EXIT_FAILURE;
}
