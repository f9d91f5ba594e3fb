#include "eigen.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double random_element(int i, int j, int n)
{
    (void)i, (void)j, (void)n;
    return random_real();
}

static double definite_element(int i, int j, int n)
{
    return i == j ? 1 : random_real() / (2 * sqrt(n));
}

static test_matrix make_triangle(const eigen_case *test, matrix_formula *formula)
{
    const test_matrix matrix = matrix_new(test->precision, test->n, test->n);
    for (int j = 0; j < test->n; j++) {
        for (int i = j; i < test->n; i++) {
            const double turn = formula == random_element ? (i - j) * j : i * i - j * j;
            const double complex phase = matrix.is_complex ? cexp(turn * (double complex)I) : 1;
            const double complex value = formula(i, j, test->n) * phase;
            if (test->uplo == 'L')
                storage_set(&matrix, i, j, value);
            else
                storage_set(&matrix, j, i, conj(value));
        }
    }
    return matrix;
}

static char real_letter(char precision)
{
    return precision == 's' || precision == 'c' ? 's' : 'd';
}

eigen_call eigen_new(eigen_case test, matrix_formula *formula)
{
    test.range = (char)(test.range ? test.range : 'A');
    const int columns = test.range == 'I' && test.iu >= test.il ? test.iu - test.il + 1 : test.n;
    return (eigen_call){.test = test,
                        .given_a = make_triangle(&test, formula),
                        .given_b = make_triangle(&test, definite_element),
                        .a = matrix_new(test.precision, test.n, test.n),
                        .b = matrix_new(test.precision, test.n, test.n),
                        .w = matrix_new(real_letter(test.precision), test.n, 1),
                        .z = matrix_new(test.precision, test.n, columns)};
}

void eigen_free(eigen_call *call)
{
    test_matrix *const all[] = {&call->given_a, &call->given_b, &call->a,
                                &call->b,       &call->w,       &call->z};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        storage_free(all[i]);
}

/* A size of 0 stands for an array that has no size among the arguments. */
typedef struct {
    int work, rwork, iwork;
} work_sizes;

static work_sizes least_sizes(const eigen_case *test, bool is_complex)
{
    const int n = test->n;
    const char kind = test->stem[4];
    if (kind == 'r')
        return is_complex ? (work_sizes){2 * n, 24 * n, 10 * n} : (work_sizes){26 * n, 0, 10 * n};
    if (kind != 'd')
        return (work_sizes){(is_complex ? 2 : 3) * n - 1, 0, 0};
    if (n == 1)
        return (work_sizes){1, is_complex, 1};
    if (test->jobz == 'N')
        return is_complex ? (work_sizes){n + 1, n, 1} : (work_sizes){2 * n + 1, 0, 1};
    return is_complex ? (work_sizes){2 * n + n * n, 1 + 5 * n + 2 * n * n, 3 + 5 * n}
                      : (work_sizes){1 + 6 * n + 2 * n * n, 0, 3 + 5 * n};
}

typedef struct {
    const void *items[24];
    size_t count;
} argument_list;

#define APPEND(list, ...)                                                                          \
    append(list, (const void *[]){__VA_ARGS__},                                                    \
           sizeof(const void *[]){__VA_ARGS__} / sizeof(void *))

static void append(argument_list *list, const void *const *items, size_t count)
{
    memcpy(list->items + list->count, items, count * sizeof *items);
    list->count += count;
}

/* Adds the workspace and info, and makes the call. */
static void call_with_workspace(eigen_call *call, argument_list *list)
{
    const eigen_case *const test = &call->test;
    const work_sizes least = least_sizes(test, call->a.is_complex);
    const work_sizes given = {least.work + call->lwork_change, least.rwork + call->lrwork_change,
                              least.iwork + call->liwork_change};
    test_matrix work = matrix_new(test->precision, least.work, 1);
    test_matrix rwork = matrix_new(real_letter(test->precision), least.rwork + 3 * test->n, 1);
    int *const iwork = calloc((size_t)least.iwork + 1, sizeof *iwork);
    require(iwork, "memory");
    APPEND(list, work.data, &given.work);
    if (work.is_complex)
        APPEND(list, rwork.data);
    if (least.rwork)
        APPEND(list, &given.rwork);
    if (least.iwork)
        APPEND(list, iwork, &given.iwork);
    APPEND(list, &call->info);

    char stem[8];
    snprintf(stem, sizeof stem, "%s%s", work.is_complex ? "he" : "sy", test->stem + 2);
    lapack_call_with(test->precision, stem, list->items, list->count);
    call->reports_sizes = creal(storage_get(&work, 0, 0)) >= least.work &&
                          iwork[0] >= least.iwork &&
                          (!least.rwork || creal(storage_get(&rwork, 0, 0)) >= least.rwork);
    storage_free(&work);
    storage_free(&rwork);
    free(iwork);
}

void eigen_run(eigen_call *call)
{
    const eigen_case *const test = &call->test;
    storage_assign(&call->a, &call->given_a);
    storage_assign(&call->b, &call->given_b);
    storage_scale(&call->w, NAN);
    storage_scale(&call->z, NAN);
    call->info = -99;
    call->m = test->n;

    test_matrix reals = matrix_new(real_letter(test->precision), 1, 3);
    for (int i = 0; i < 3; i++)
        storage_set(&reals, 0, i, (double[]){test->vl, test->vu, 0}[i]);
    int *const supports = calloc(2 * (size_t)test->n, sizeof *supports);
    require(supports, "memory");
    const int leading = (int)call->a.leading;
    const bool has_range = test->stem[4] == 'r';
    argument_list list = {0};
    if (test->stem[2] == 'g')
        APPEND(&list, &test->itype, &test->jobz, &test->uplo, &test->n, call->a.data, &leading,
               call->b.data, &leading, call->w.data);
    else if (has_range)
        APPEND(&list, &test->jobz, &test->range, &test->uplo, &test->n, call->a.data, &leading,
               storage_address(&reals, 0, 0), storage_address(&reals, 0, 1), &test->il, &test->iu,
               storage_address(&reals, 0, 2), &call->m, call->w.data, call->z.data, &leading,
               supports);
    else
        APPEND(&list, &test->jobz, &test->uplo, &test->n, call->a.data, &leading, call->w.data);
    call_with_workspace(call, &list);

    call->reports_supports = true;
    if (has_range && test->range == 'A' && test->jobz == 'V')
        for (int i = 0; i < 2 * test->n; i++)
            call->reports_supports &= supports[i] >= 1 && supports[i] <= test->n;
    storage_free(&reals);
    free(supports);
}

bool eigen_is_right_on_device(eigen_call *call)
{
    const call_counts before = count_calls();
    eigen_run(call);
    const eigen_case *const test = &call->test;
    return (calls_since(before, (call_counts){.device = 1}) && eigen_is_right(call)) ||
           complain("in %c%s: n %d, jobz %c, uplo %c, itype %d, range %c", test->precision,
                    test->stem, test->n, test->jobz, test->uplo, test->itype, test->range);
}
