/* Judges the results of a system by its residuals, scaled as in LAPACK's own tests. Those allow a
   ratio of 30; CPU libraries stay below 1 but for tiny orders. */
#include "system.h"

#include <math.h>

static double unit_of(const test_system *system)
{
    const system_case *const test = &system->test;
    return (fmax(test->m, test->n) + 20) * epsilon_of(test->precision) *
           matrix_norm(&system->whole);
}

/* Whether op(x) op(y) is within `limit` of `expected`. */
static bool product_is(const test_matrix *x, const char ops[2], const test_matrix *y,
                       const test_matrix *expected, double limit)
{
    test_matrix product = matrix_product(x, ops[0], y, ops[1]);
    const bool is_near = within("the residual", matrix_distance(&product, expected), limit);
    storage_free(&product);
    return is_near;
}

static bool is_lu(const test_system *system)
{
    const int m = system->test.m, n = system->test.n, rank = m < n ? m : n;
    for (int i = 0; i < rank; i++)
        if (system->pivots[i] <= i || system->pivots[i] > m)
            return complain("pivot %d is %d", i + 1, system->pivots[i]);
    test_matrix l = matrix_part(&system->a, 'l', m, rank);
    test_matrix u = matrix_part(&system->a, 'U', rank, n);
    test_matrix permuted = matrix_clone(&system->whole);
    double largest = 0;
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < rank; i++) {
            const double complex value = storage_get(&permuted, i, j);
            storage_set(&permuted, i, j, storage_get(&permuted, system->pivots[i] - 1, j));
            storage_set(&permuted, system->pivots[i] - 1, j, value);
        }
        for (int i = 0; i < m && j < rank; i++)
            largest = fmax(largest, cabs(storage_get(&l, i, j)));
    }
    const bool is_right = within("L's largest element", largest, system->a.is_complex ? 1.42 : 1) &&
                          product_is(&l, "NN", &u, &permuted, unit_of(system));
    storage_free(&l);
    storage_free(&u);
    storage_free(&permuted);
    return is_right;
}

static bool has_positive_diagonal(const test_system *system)
{
    for (int i = 0; i < system->test.n; i++)
        if (cimag(storage_get(&system->a, i, i)) != 0 || creal(storage_get(&system->a, i, i)) <= 0)
            return complain("diagonal element %d is not real and positive", i + 1);
    return true;
}

static bool is_cholesky(const test_system *system)
{
    const system_case *const test = &system->test;
    test_matrix factor = matrix_part(&system->a, test->uplo, test->n, test->n);
    const bool is_right = product_is(&factor, test->uplo == 'L' ? "NC" : "CN", &factor,
                                     &system->whole, unit_of(system));
    storage_free(&factor);
    return is_right;
}

static bool is_inverse(const test_system *system)
{
    const system_case *const test = &system->test;
    const char triangle = (char)(test->diag == 'U' ? test->uplo - 'A' + 'a' : test->uplo);
    const char part = (char)(routine_is(test, "getri") ? 'A' : triangle);
    test_matrix inverse = routine_is(test, "potri")
                              ? matrix_hermitian(&system->a, test->uplo)
                              : matrix_part(&system->a, part, test->n, test->n);
    test_matrix identity = matrix_identity(test->n);
    const bool is_right = product_is(&inverse, "NN", &system->whole, &identity,
                                     unit_of(system) * matrix_norm(&inverse));
    storage_free(&inverse);
    storage_free(&identity);
    return is_right && (!routine_is(test, "getri") ||
                        within("n over work(1)", test->n / system->best_lwork, 1));
}

static bool is_solution(const test_system *system)
{
    const char ops[2] = {
        (char)(routine_is(&system->test, "getrs trtrs") ? system->test.trans : 'N'), 'N'};
    return product_is(&system->whole, ops, &system->b, &system->given_b,
                      unit_of(system) * matrix_norm(&system->b));
}

/* Rounding in an ill-conditioned solve can send the two searches to different columns. */
static bool is_condition_of_cpu(test_system *system)
{
    const double rcond = system->rcond;
    cpu_begin();
    system_call(system);
    cpu_end();
    const double tolerance = fmin(0.5, 100 * epsilon_of(system->test.precision) / system->rcond);
    return within("the relative difference in rcond", fabs(rcond / system->rcond - 1), tolerance);
}

static bool keeps_the_rest(const test_system *system)
{
    const system_case *const test = &system->test;
    const bool writes_a = !routine_is(test, "getrs potrs trtrs gecon pocon");
    for (int j = 0; j < test->n; j++) {
        for (int i = 0; i < test->m; i++) {
            const bool is_output = writes_a && !isnan(creal(storage_get(&system->given_a, i, j)));
            if (!is_output && !storage_same(&system->a, &system->given_a, i, j))
                return complain("element (%d, %d) was overwritten", i + 1, j + 1);
        }
    }
    return (storage_padding_intact(&system->a) && storage_padding_intact(&system->b)) ||
           complain("the padding was overwritten");
}

bool system_is_solved(test_system *system)
{
    const system_case *const test = &system->test;
    return (system->info == 0 || complain("info is %d", system->info)) && keeps_the_rest(system) &&
           (!routine_is(test, "getrf gesv") || is_lu(system)) &&
           (!routine_is(test, "potrf posv") || is_cholesky(system)) &&
           (!routine_is(test, "potrf posv potri") || has_positive_diagonal(system)) &&
           (!routine_is(test, "getri potri trtri") || is_inverse(system)) &&
           (!routine_is(test, "getrs gesv potrs posv trtrs") || is_solution(system)) &&
           (!routine_is(test, "gecon pocon") || is_condition_of_cpu(system));
}
