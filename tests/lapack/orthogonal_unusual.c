/* usage: orthogonal_unusual PRECISIONS

   Unusual calls of QR, least squares and the SVD give what the CPU library gives alone, and a few
   that are only hard stay on the device. */
#include "orthogonal.h"

#include <math.h>
#include <string.h>

enum { ROWS = 41, COLUMNS = 19, ODD_ROW = 37, ODD_COLUMN = 17 };

typedef enum {
    A_NAN,
    B_NAN,
    ALL_HUGE,
    ALL_TINY,
    ALL_ZERO,
    TINY_COLUMN,
    TINY_ROWS,
    ZERO_COLUMN,
    SHORT_WORK,
    ODDITY_COUNT
} oddity;

static const char *const oddity_names[ODDITY_COUNT] = {
    "a NaN",         "a NaN in b", "a huge matrix",     "a tiny matrix",  "a matrix of zeros",
    "a tiny column", "tiny rows",  "a column of zeros", "too little work"};

/* Each element is as the CPU's to three digits, however small, or is below `negligible`. A driver
   that is forwarded may call routines that the device takes, so the bits can differ. */
static bool are_alike(const test_matrix *found, const test_matrix *cpu, double negligible)
{
    for (int64_t j = 0; j < cpu->columns; j++) {
        for (int64_t i = 0; i < cpu->rows; i++) {
            const double complex one = storage_get(found, i, j), other = storage_get(cpu, i, j);
            if (!(isnan(cabs(one)) && isnan(cabs(other))) &&
                !within("an element's error", cabs(one - other), 5e-3 * cabs(other) + negligible))
                return false;
        }
    }
    return true;
}

/* Makes the call with and without the device, and frees it. */
static bool gives_the_cpus(orthogonal_call call, double negligible_value)
{
    orthogonal_call cpu = orthogonal_make(call.test, &call.a, &call.b);
    cpu.lwork = call.lwork;
    cpu_begin();
    orthogonal_run(&cpu);
    cpu_end();
    orthogonal_run(&call);
    const bool keeps_a = strcmp(call.test.routine, "geqrf") == 0;
    /* The rows past the solution are the library's own affair. */
    cpu.b.rows = call.test.n;
    const bool is_alike =
        (call.info == cpu.info || complain("info is %d, not %d", call.info, cpu.info)) &&
        call.rank == cpu.rank && (!keeps_a || are_alike(&call.a, &cpu.a, 0)) &&
        are_alike(&call.tau, &cpu.tau, 0) && are_alike(&call.s, &cpu.s, negligible_value) &&
        are_alike(&call.b, &cpu.b, isnan(matrix_norm(&cpu.b)) ? 0 : 1e-5 * matrix_norm(&cpu.b));
    orthogonal_free(&call);
    orthogonal_free(&cpu);
    return is_alike;
}

static orthogonal_call random_call(const char *routine, const char *jobs, char precision, int m,
                                   int n)
{
    test_matrix a = matrix_random(precision, m, n), b = matrix_random(precision, m > n ? m : n, 1);
    const orthogonal_call call =
        orthogonal_make((orthogonal_case){routine, jobs, precision, m, n, UNIFORM}, &a, &b);
    storage_free(&a);
    storage_free(&b);
    return call;
}

static void try_oddity(const char *routine, const char *jobs, char precision, oddity odd)
{
    orthogonal_call call = random_call(routine, jobs, precision, ROWS, COLUMNS);
    const double tiny = call.a.is_single ? 1e-27 : 1e-200;
    for (int64_t j = 0; j < COLUMNS; j++) {
        for (int64_t i = 0; i < ROWS; i++) {
            const double factors[ODDITY_COUNT] = {
                [A_NAN] = i == ODD_ROW && j == ODD_COLUMN ? (double)NAN : 1,
                [B_NAN] = 1,
                [ALL_HUGE] = 1 / tiny,
                [ALL_TINY] = tiny,
                [TINY_COLUMN] = j == ODD_COLUMN ? tiny : 1,
                [TINY_ROWS] = i >= ODD_COLUMN ? tiny : 1,
                [ZERO_COLUMN] = j != ODD_COLUMN,
                [SHORT_WORK] = 1};
            storage_set(&call.a, i, j, storage_get(&call.a, i, j) * factors[odd]);
        }
    }
    if (odd == B_NAN)
        storage_set(&call.b, ODD_ROW, 0, NAN);
    call.lwork = odd == SHORT_WORK;
    /* Only gesvd must find values far below a rounding error of the largest. */
    const bool has_tiny_value = odd == TINY_COLUMN || odd == TINY_ROWS || odd == ZERO_COLUMN;
    const bool must_find_it = strcmp(routine, "gesvd") == 0 && odd == TINY_ROWS;
    tap_result(
        gives_the_cpus(call, has_tiny_value && !must_find_it ? 100 * epsilon_of(precision) : 0),
        "%c%s with %s", precision, routine, oddity_names[odd]);
}

/* Each column is a fixed factor smaller than the one before. */
static orthogonal_call graded_call(const char *routine, const char *jobs, char precision)
{
    const orthogonal_call call = random_call(routine, jobs, precision, ROWS, COLUMNS);
    for (int64_t j = 0; j < COLUMNS; j++)
        for (int64_t i = 0; i < ROWS; i++)
            storage_set(&call.a, i, j,
                        storage_get(&call.a, i, j) * pow(call.a.is_single ? 0.4 : 0.01, (double)j));
    return call;
}

static void try_graded(char precision)
{
    call_counts before = count_calls();
    tap_result(gives_the_cpus(graded_call("gesdd", "N", precision), 0) && device_ran_since(before),
               "%cgesdd finds a graded matrix's tiny values on the device", precision);
    before = count_calls();
    tap_result(gives_the_cpus(graded_call("gesvd", "SS", precision), 0) &&
                   count_calls().rescued == before.rescued + 1,
               "%cgesvd leaves a graded matrix's vectors to the CPU", precision);
}

/* The matrix (1, 2; 2, 4; 2, 4) has rank 1, and (1, 2) is the shortest solution for (5, 10, 10). */
static void try_shortest_solution(char precision)
{
    orthogonal_call call = random_call("gelsd", "", precision, 3, 2);
    for (int64_t i = 0; i < 3; i++) {
        storage_set(&call.a, i, 0, i ? 2 : 1);
        storage_set(&call.a, i, 1, i ? 4 : 2);
        storage_set(&call.b, i, 0, i ? 10 : 5);
    }
    const call_counts before = count_calls();
    orthogonal_run(&call);
    const double error =
        cabs(storage_get(&call.b, 0, 0) - 1) + cabs(storage_get(&call.b, 1, 0) - 2);
    tap_result(device_ran_since(before) && call.rank == 1 &&
                   within("the error", error, 20 * epsilon_of(precision)),
               "%cgelsd gives the shortest solution", precision);
    orthogonal_free(&call);
}

static void try_exact_values(char precision)
{
    orthogonal_call call = random_call("gesdd", "N", precision, COLUMNS, COLUMNS);
    for (int64_t j = 0; j < COLUMNS; j++)
        for (int64_t i = 0; i < COLUMNS; i++)
            storage_set(&call.a, i, j, i == j ? (double)j : 0);
    const call_counts before = count_calls();
    orthogonal_run(&call);
    bool is_exact = device_ran_since(before);
    for (int64_t i = 0; i < COLUMNS; i++)
        is_exact &= storage_get(&call.s, i, 0) == (double)(COLUMNS - 1 - i);
    tap_result(is_exact, "%cgesdd finds a diagonal of integers exactly", precision);
    orthogonal_free(&call);
}

/* LAPACK documents 5 n for the real gesvd, and less for the complex one. */
static void try_least_work(char precision)
{
    orthogonal_call call = random_call("gesvd", "SS", precision, COLUMNS, COLUMNS);
    call.lwork = 5 * COLUMNS;
    const call_counts before = count_calls();
    orthogonal_run(&call);
    tap_result(device_ran_since(before) && call.info == 0 &&
                   creal(storage_get(&call.work, 0, 0)) > call.lwork,
               "%cgesvd takes the least workspace, and reports the best", precision);
    orthogonal_free(&call);
}

static void try_huge_query(void)
{
    double size = 0;
    int info = -99;
    LAPACK('d', "orgqr", INT(9000000), INT(256), INT(256), NULL, INT(9000000), NULL, &size, INT(-1),
           &info);
    tap_result(info == 0 && size >= 256, "a query reads no matrix");
}

int main(int argc, char **argv)
{
    static const char *const routines[][2] = {
        {"geqrf", ""}, {"gels", "N"}, {"gelsd", ""}, {"gesdd", "S"}, {"gesvd", "NN"}};
    require(argc == 2, "precisions");
    for (const char *precision = argv[1]; *precision; precision++) {
        for (size_t i = 0; i < sizeof routines / sizeof routines[0]; i++)
            for (oddity odd = A_NAN; odd < ODDITY_COUNT; odd++)
                try_oddity(routines[i][0], routines[i][1], *precision, odd);
        try_graded(*precision);
        try_shortest_solution(*precision);
        try_exact_values(*precision);
        try_least_work(*precision);
    }
    try_huge_query();
    return tap_finish();
}
