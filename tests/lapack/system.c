#include "system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool routine_is(const system_case *test, const char *routines)
{
    return strstr(routines, test->routine);
}

static test_matrix general_matrix(const system_case *test)
{
    const test_matrix a = matrix_random(test->precision, test->m, test->n);
    const double least = sqrt(sqrt(epsilon_of(test->precision)));
    for (int j = 0; j < test->n; j++) {
        for (int i = 0; i < test->m; i++) {
            double complex value = storage_get(&a, i, j);
            if (test->kind == GRADED)
                value *= pow(least, (i * 7 % 11 + j * 5 % 13) / 6.0);
            if (test->kind == ILL_CONDITIONED && j > 0)
                value = storage_get(&a, i, j - 1) + least * least * value;
            /* The condition number of a random triangle grows exponentially with its order. */
            if (test->routine[0] == 't')
                value = i == j ? value + 2 : value * 2 / (sqrt(test->n) + 1);
            storage_set(&a, i, j, value);
        }
    }
    return a;
}

static test_matrix input_matrix(const system_case *test)
{
    test_matrix general = general_matrix(test);
    if (test->routine[0] == 'g')
        return general;
    const bool is_definite = test->routine[0] == 'p';
    test_matrix source =
        is_definite ? matrix_product(&general, 'C', &general, 'N') : matrix_clone(&general);
    const double boost = 1 + 8 * test->n * epsilon_of(test->precision);
    const test_matrix a = matrix_new(test->precision, test->n, test->n);
    for (int j = 0; j < test->n; j++) {
        const double complex diagonal = storage_get(&source, j, j);
        for (int i = 0; i < test->n; i++)
            if (i != j && (i > j) == (test->uplo == 'L'))
                storage_set(&a, i, j, storage_get(&source, i, j));
        if (is_definite || test->diag != 'U')
            storage_set(&a, j, j, is_definite ? boost * creal(diagonal) : diagonal);
    }
    storage_free(&general);
    storage_free(&source);
    return a;
}

test_system system_make(system_case test)
{
    test_system system = {.test = test,
                          .given_a = input_matrix(&test),
                          .given_b = matrix_random(test.precision, test.m, test.nrhs),
                          .pivots = calloc((size_t)test.n, sizeof(int))};
    const test_matrix *const a = &system.given_a;
    const char triangle = (char)(test.diag == 'U' ? test.uplo - 'A' + 'a' : test.uplo);
    system.whole = test.routine[0] == 'p'   ? matrix_hermitian(a, test.uplo)
                   : test.routine[0] == 't' ? matrix_part(a, triangle, test.n, test.n)
                                            : matrix_part(a, 'A', test.m, test.n);
    cpu_begin();
    if (routine_is(&test, "getrs getri gecon"))
        LAPACK(test.precision, "getrf", &test.n, &test.n, MATRIX(*a), system.pivots, &system.info);
    if (routine_is(&test, "potrs potri pocon"))
        LAPACK(test.precision, "potrf", &test.uplo, &test.n, MATRIX(*a), &system.info);
    cpu_end();
    require(system.info == 0, "a matrix that the CPU can factor");
    system.a = matrix_clone(a);
    system.b = matrix_clone(&system.given_b);
    return system;
}

void system_free(test_system *system)
{
    test_matrix *const all[] = {&system->whole, &system->a, &system->b, &system->given_a,
                                &system->given_b};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        storage_free(all[i]);
    free(system->pivots);
}

static void call_with_work(test_system *system)
{
    const system_case *const test = &system->test;
    const char real = epsilon_of(test->precision) > 1e-10 ? 's' : 'd';
    test_matrix work = matrix_new(test->precision, 4 * (int64_t)test->n, 1);
    test_matrix more = matrix_new(real, 2 * (int64_t)test->n, 1), numbers = matrix_new(real, 2, 1);
    storage_set(&numbers, 0, 0, matrix_norm(&system->whole));
    const char *const flag = test->routine[0] == 'p' ? &test->uplo : test->trans == 'N' ? "1" : "I";
    if (routine_is(test, "getri"))
        LAPACK(test->precision, "getri", &test->n, MATRIX(system->a), system->pivots, work.data,
               &test->n, &system->info);
    else
        LAPACK(test->precision, test->routine, flag, &test->n, MATRIX(system->a), numbers.data,
               storage_address(&numbers, 1, 0), work.data, more.data, &system->info);
    system->best_lwork = creal(storage_get(&work, 0, 0));
    system->rcond = creal(storage_get(&numbers, 1, 0));
    storage_free(&work);
    storage_free(&more);
    storage_free(&numbers);
}

void system_call(test_system *system)
{
    const system_case *const t = &system->test;
    const test_matrix a = system->a, b = system->b;
    int *const pivots = system->pivots, *const info = &system->info;
    storage_assign(&a, &system->given_a);
    storage_assign(&b, &system->given_b);
    *info = -99;
    if (routine_is(t, "getrf"))
        LAPACK(t->precision, t->routine, &t->m, &t->n, MATRIX(a), pivots, info);
    else if (routine_is(t, "getrs"))
        LAPACK(t->precision, t->routine, &t->trans, &t->n, &t->nrhs, MATRIX(a), pivots, MATRIX(b),
               info);
    else if (routine_is(t, "gesv"))
        LAPACK(t->precision, t->routine, &t->n, &t->nrhs, MATRIX(a), pivots, MATRIX(b), info);
    else if (routine_is(t, "potrf potri"))
        LAPACK(t->precision, t->routine, &t->uplo, &t->n, MATRIX(a), info);
    else if (routine_is(t, "potrs posv"))
        LAPACK(t->precision, t->routine, &t->uplo, &t->n, &t->nrhs, MATRIX(a), MATRIX(b), info);
    else if (routine_is(t, "trtrs"))
        LAPACK(t->precision, t->routine, &t->uplo, &t->trans, &t->diag, &t->n, &t->nrhs, MATRIX(a),
               MATRIX(b), info);
    else if (routine_is(t, "trtri"))
        LAPACK(t->precision, t->routine, &t->uplo, &t->diag, &t->n, MATRIX(a), info);
    else
        call_with_work(system);
}
