/* Makes the matrices and the calls. */
#include "orthogonal.h"

#include <math.h>
#include <string.h>

const char *const kind_names[KIND_COUNT] = {
    "uniform",  "small integers", "centred",  "low rank",        "all ones",
    "identity", "repeated",       "decaying", "ill-conditioned", "graded"};

static double scale_of(char precision, matrix_kind kind, int64_t index, int64_t count)
{
    const double share = (double)index / (double)count;
    if (kind == REPEATED)
        return (double)((index + 1) % 3);
    if (kind == LOW_RANK)
        return 5 * index < count;
    return pow(epsilon_of(precision), kind == DECAYING ? 1.5 * share : share / 2);
}

/* Multiplies by a random reflector, from the left or the right. */
static void reflect(const test_matrix *a, bool is_left, bool is_complex)
{
    const int64_t length = is_left ? a->rows : a->columns;
    test_matrix v = matrix_random(is_complex ? 'z' : 'd', length, 1);
    test_matrix squares = matrix_product(&v, 'C', &v, 'N');
    test_matrix w = is_left ? matrix_product(&v, 'C', a, 'N') : matrix_product(a, 'N', &v, 'N');
    test_matrix part =
        is_left ? matrix_product(&v, 'N', &w, 'N') : matrix_product(&w, 'N', &v, 'C');
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++)
            storage_set(a, i, j,
                        storage_get(a, i, j) -
                            2 * storage_get(&part, i, j) / storage_get(&squares, 0, 0));
    test_matrix *const made[] = {&v, &squares, &w, &part};
    for (size_t i = 0; i < sizeof made / sizeof made[0]; i++)
        storage_free(made[i]);
}

static void give_spectrum(const test_matrix *a, char precision, matrix_kind kind)
{
    const int64_t count = a->rows < a->columns ? a->rows : a->columns;
    test_matrix exact = matrix_new('z', a->rows, a->columns);
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++)
            storage_set(&exact, i, j, i == j ? scale_of(precision, kind, j, count) : 0);
    for (int turn = 0; turn < 12; turn++)
        reflect(&exact, turn % 2, a->is_complex);
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++)
            storage_set(a, i, j, storage_get(&exact, i, j));
    storage_free(&exact);
}

test_matrix matrix_of_kind(char precision, int64_t rows, int64_t columns, matrix_kind kind)
{
    const test_matrix a = matrix_random(precision, rows, columns);
    for (int64_t j = 0; j < columns; j++) {
        double complex mean = 0;
        for (int64_t i = 0; i < rows; i++)
            mean += storage_get(&a, i, j) / (double)rows;
        for (int64_t i = 0; i < rows; i++) {
            const double complex value = storage_get(&a, i, j);
            const double complex by_kind[KIND_COUNT] = {
                [UNIFORM] = value,
                [SMALL_INTEGERS] = ceil(9 * creal(value)),
                [CENTRED] = j == 2 ? 0 : value - mean,
                [ALL_ONES] = 1,
                [IDENTITY] = i == j,
                [GRADED] = value * scale_of(precision, kind, j, columns)};
            storage_set(&a, i, j, by_kind[kind]);
        }
    }
    if (kind == LOW_RANK || kind == REPEATED || kind == DECAYING || kind == ILL)
        give_spectrum(&a, precision, kind);
    return a;
}

/* OpenBLAS's complex gemv reads one step past the end of a row, so the guard page must not follow
   the last column at once. */
static test_matrix with_spare_column(char precision, int64_t rows, int64_t columns)
{
    test_matrix matrix = matrix_new(precision, rows, columns + 1);
    matrix.columns = columns;
    return matrix;
}

static test_matrix roomy_copy(char precision, const test_matrix *from)
{
    const test_matrix copy = with_spare_column(precision, from->rows, from->columns);
    storage_assign(&copy, from);
    return copy;
}

orthogonal_call orthogonal_make(orthogonal_case test, const test_matrix *a, const test_matrix *b)
{
    const char precision = test.precision;
    const int least = test.m < test.n ? test.m : test.n;
    return (orthogonal_call){
        .test = test,
        .a = roomy_copy(precision, a),
        .b = roomy_copy(precision, b),
        .tau = matrix_new(precision, least, 1),
        .s = matrix_new(a->is_single ? 's' : 'd', least, 1),
        .u = with_spare_column(precision, test.m, test.jobs[0] == 'A' ? test.m : least),
        .vt = with_spare_column(precision, strchr(test.jobs, 'A') ? test.n : least, test.n),
        .work = matrix_new(precision, 1, 1),
        .rcond = 1000 * epsilon_of(precision),
        .info = -99};
}

/* Real routines have no rwork, so the arguments after lwork differ. */
static void call_with_work(orthogonal_call *call, const test_matrix *work, int lwork)
{
    const orthogonal_case *const test = &call->test;
    const char p = test->precision;
    const int most = test->m > test->n ? test->m : test->n;
    test_matrix rwork = matrix_new('d', 8 * (int64_t)most * (most + 200), 1);
    test_matrix iwork = matrix_new('s', 100 * (int64_t)most, 1);
    const void *const tail[] = {rwork.data, iwork.data, &call->info, NULL};
    const void *const *const last = tail + !call->a.is_complex;
    const void *const rcond =
        call->a.is_single ? (void *)&(float){(float)call->rcond} : &call->rcond;
    if (strcmp(test->routine, "geqrf") == 0)
        LAPACK(p, "geqrf", &test->m, &test->n, MATRIX(call->a), call->tau.data, work->data, &lwork,
               &call->info);
    else if (strcmp(test->routine, "gels") == 0)
        LAPACK(p, "gels", test->jobs, &test->m, &test->n, INT(call->b.columns), MATRIX(call->a),
               MATRIX(call->b), work->data, &lwork, &call->info);
    else if (strcmp(test->routine, "gelsd") == 0)
        LAPACK(p, "gelsd", &test->m, &test->n, INT(call->b.columns), MATRIX(call->a),
               MATRIX(call->b), call->s.data, rcond, &call->rank, work->data, &lwork, last[0],
               last[1], last[2]);
    else if (strcmp(test->routine, "gesdd") == 0)
        LAPACK(p, "gesdd", test->jobs, &test->m, &test->n, MATRIX(call->a), call->s.data,
               MATRIX(call->u), MATRIX(call->vt), work->data, &lwork, last[0], last[1], last[2]);
    else
        LAPACK(p, "gesvd", test->jobs, test->jobs + 1, &test->m, &test->n, MATRIX(call->a),
               call->s.data, MATRIX(call->u), MATRIX(call->vt), work->data, &lwork,
               call->a.is_complex ? (void *)rwork.data : &call->info, &call->info);
    storage_free(&rwork);
    storage_free(&iwork);
}

void orthogonal_run(orthogonal_call *call)
{
    int lwork = call->lwork;
    if (lwork == 0) {
        call_with_work(call, &call->work, -1);
        lwork = (int)creal(storage_get(&call->work, 0, 0));
    }
    test_matrix work = with_spare_column(call->test.precision, lwork, 1);
    call->info = -99;
    call_with_work(call, &work, lwork);
    storage_set(&call->work, 0, 0, storage_get(&work, 0, 0));
    storage_free(&work);
}

void orthogonal_free(orthogonal_call *call)
{
    test_matrix *const all[] = {&call->a, &call->b,  &call->tau, &call->s,
                                &call->u, &call->vt, &call->work};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        storage_free(all[i]);
}
