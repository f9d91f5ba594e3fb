#include "invoke.h"

#include "tap.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

any_function find_function(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    require(address != NULL, name);
    return (any_function)address;
}

void symbol_of(const blas_case *test, char name[SYMBOL_SIZE])
{
    const char *prefix = test->spelling.prefix ? test->spelling.prefix : "";
    const char *suffix = test->spelling.suffix ? test->spelling.suffix : "";
    if (test->via != VIA_FORTRAN)
        snprintf(name, SYMBOL_SIZE, "%scblas_%s%s", prefix, test->routine, suffix);
    else /* The two underscores of dgemm_ and _64 become one. */
        snprintf(name, SYMBOL_SIZE, "%s%s_%s", prefix, test->routine, suffix + (*suffix == '_'));
}

static void add_word(blas_arguments *arguments, char role, uint64_t word)
{
    arguments->roles[arguments->word_count] = role;
    arguments->words[arguments->word_count++] = word;
}

static void add_reference(blas_arguments *arguments, char role, const void *value, size_t bytes)
{
    void *slot = arguments->referenced[arguments->word_count];
    add_word(arguments, role, (uintptr_t)memcpy(slot, value, bytes));
}

/* A caller may leave anything beside a 32-bit integer, in a register as in memory. */
static uint64_t beside_rubbish(int64_t value)
{
    return 0x5a5a5a5a00000000 | (uint32_t)value;
}

static void add_integer(blas_arguments *arguments, const blas_case *test, char role, int64_t value)
{
    const uint64_t word = test->spelling.wide ? (uint64_t)value : beside_rubbish(value);
    if (test->via == VIA_FORTRAN)
        add_reference(arguments, role, &word, sizeof word);
    else
        add_word(arguments, role, word);
}

/* CBLAS numbers the values of a flag consecutively, in the order of `letters`. */
static void add_flag(blas_arguments *arguments, const blas_case *test, char letter,
                     const char *letters, int first_value)
{
    if (test->via == VIA_FORTRAN) {
        const char in_either_case = (char)(test->lower_case ? letter - 'A' + 'a' : letter);
        add_reference(arguments, 'f', &in_either_case, 1);
    } else {
        add_word(arguments, 'f', beside_rubbish(first_value + (strchr(letters, letter) - letters)));
    }
}

static void add_scalar(blas_arguments *arguments, const blas_case *test, double complex value,
                       bool is_real)
{
    const float complex single = (float complex)value;
    if (is_real && test->via != VIA_FORTRAN)
        arguments->reals[arguments->real_count++] = creal(value);
    else if (arguments->is_single)
        add_reference(arguments, 's', &single, sizeof single);
    else
        add_reference(arguments, 's', &value, sizeof value);
}

static void add_matrix(blas_arguments *arguments, const blas_case *test, const test_matrix *matrix)
{
    add_word(arguments, 'm', (uintptr_t)matrix->data);
    add_integer(arguments, test, 'l', matrix->leading);
}

static void add_flags(blas_arguments *arguments, const blas_case *test, routine_traits traits)
{
    enum { ROW_MAJOR = 101, NO_TRANS = 111, UPPER = 121, NON_UNIT = 131, LEFT = 141 };
    if (test->via != VIA_FORTRAN)
        add_flag(arguments, test, test->via == VIA_ROW_MAJOR ? 'R' : 'C', "RC", ROW_MAJOR);
    if (traits.has_side)
        add_flag(arguments, test, test->side, "LR", LEFT);
    if (traits.family != FAMILY_GENERAL)
        add_flag(arguments, test, test->uplo, "UL", UPPER);
    if (traits.family != FAMILY_SYMMETRIC)
        add_flag(arguments, test, test->trans_a, "NTCR", NO_TRANS);
    if (traits.family == FAMILY_GENERAL)
        add_flag(arguments, test, test->trans_b, "NTCR", NO_TRANS);
    if (traits.family == FAMILY_TRIANGULAR)
        add_flag(arguments, test, test->diag, "NU", NON_UNIT);
}

void arguments_of(const blas_problem *problem, blas_arguments *arguments)
{
    const blas_case *test = &problem->test;
    const routine_traits traits = problem->traits;
    *arguments = (blas_arguments){.is_single = traits.is_single};
    add_flags(arguments, test, traits);
    const int flag_count = arguments->word_count;
    if (!traits.updates_triangle)
        add_integer(arguments, test, 'd', test->m);
    add_integer(arguments, test, 'd', test->n);
    if (!traits.has_side)
        add_integer(arguments, test, 'd', test->k);
    add_scalar(arguments, test, test->alpha, traits.real_alpha);
    add_matrix(arguments, test, &problem->a);
    if (traits.has_b)
        add_matrix(arguments, test, &problem->b);
    if (traits.family != FAMILY_TRIANGULAR)
        add_scalar(arguments, test, test->beta, traits.real_beta);
    add_matrix(arguments, test, &problem->c);
    for (int i = 0; test->via == VIA_FORTRAN && i < flag_count; i++)
        add_word(arguments, 'h', 1);
}

typedef void (*word_function)(double, double, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                              uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                              uint64_t, uint64_t, uint64_t);

void invoke(any_function function, const blas_arguments *arguments)
{
    /* A float travels in the low half of the register that a double would fill. */
    double reals[2] = {arguments->reals[0], arguments->reals[1]};
    for (int i = 0; arguments->is_single && i < 2; i++)
        memcpy(&reals[i], &(float){(float)reals[i]}, sizeof(float));
    const uint64_t *w = arguments->words;
    ((word_function)function)(reals[0], reals[1], w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                              w[8], w[9], w[10], w[11], w[12], w[13], w[14]);
}

void problem_call_function(blas_problem *problem, any_function function)
{
    blas_arguments arguments;
    problem_seal(problem);
    arguments_of(problem, &arguments);
    invoke(function, &arguments);
}

void problem_call(blas_problem *problem)
{
    char name[SYMBOL_SIZE];
    symbol_of(&problem->test, name);
    problem_call_function(problem, find_function(name));
}
