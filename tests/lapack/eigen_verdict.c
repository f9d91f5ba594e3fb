/* Judges the result of an eigenvalue driver. All sums are formed in precision z on the CPU. */
#include "eigen.h"

#include <math.h>

/* For errors in the 1-norm, relative to the matrix. LAPACK's own testers allow 50 n epsilon. */
static double tolerance(const eigen_case *test)
{
    return 3 * (test->n + 8) * epsilon_of(test->precision);
}

/* Frees both matrices. */
static bool are_close(const char *what, test_matrix a, test_matrix b, double limit)
{
    const double distance = matrix_distance(&a, &b);
    storage_free(&a);
    storage_free(&b);
    return within(what, distance, limit);
}

/* All eigenvalues, by the CPU library's QR iteration. */
static test_matrix reference_values(const eigen_call *call)
{
    const eigen_case *const test = &call->test;
    eigen_call reference = eigen_new((eigen_case){.stem = test->itype ? "sygv" : "syev",
                                                  .precision = 'z',
                                                  .jobz = 'N',
                                                  .uplo = test->uplo,
                                                  .n = test->n,
                                                  .itype = test->itype},
                                     random_element);
    storage_free(&reference.given_a);
    storage_free(&reference.given_b);
    reference.given_a = matrix_part(&call->given_a, test->uplo, test->n, test->n);
    reference.given_b = matrix_part(&call->given_b, test->uplo, test->n, test->n);
    cpu_begin();
    eigen_run(&reference);
    cpu_end();
    require(reference.info == 0, "the CPU library's eigenvalues");
    const test_matrix values = matrix_clone(&reference.w);
    eigen_free(&reference);
    return values;
}

static bool has_right_values(const eigen_call *call, double norm)
{
    const eigen_case *const test = &call->test;
    test_matrix expected = reference_values(call);
    int first = test->range == 'I' ? test->il - 1 : 0,
        end = test->range == 'I' ? test->iu : test->n;
    for (int i = 0; i < test->n && test->range == 'V'; i++) {
        first += creal(storage_get(&expected, i, 0)) <= test->vl;
        end -= creal(storage_get(&expected, i, 0)) > test->vu;
    }
    bool is_right = call->m == end - first || complain("%d values, not %d", call->m, end - first);
    for (int i = 0; i < call->m && is_right; i++) {
        const double value = creal(storage_get(&call->w, i, 0));
        is_right =
            within("an eigenvalue's error", cabs(value - storage_get(&expected, first + i, 0)),
                   tolerance(test) * norm) &&
            (i == 0 || value >= creal(storage_get(&call->w, i - 1, 0)) ||
             complain("the values do not rise"));
    }
    storage_free(&expected);
    return is_right;
}

/* `b` is the identity for a standard problem. */
static bool has_right_vectors(const eigen_call *call, const test_matrix *a, const test_matrix *b)
{
    const eigen_case *const test = &call->test;
    test_matrix z = matrix_part(test->stem[4] == 'r' ? &call->z : &call->a, 'A', test->n, call->m);
    test_matrix bz = matrix_product(b, 'N', &z, 'N'), az = matrix_product(a, 'N', &z, 'N');
    const test_matrix left = test->itype == 2   ? matrix_product(a, 'N', &bz, 'N')
                             : test->itype == 3 ? matrix_product(b, 'N', &az, 'N')
                                                : matrix_clone(&az);
    const test_matrix right = matrix_clone(test->itype == 1 ? &bz : &z);
    for (int j = 0; j < call->m; j++)
        for (int i = 0; i < test->n; i++)
            storage_set(&right, i, j, storage_get(&right, i, j) * storage_get(&call->w, j, 0));
    const double limit = tolerance(test) * matrix_norm(b);
    bool is_right = are_close("the residual", left, right, limit * matrix_norm(a));
    /* With all vectors, Z' inverse(B) Z = I is the same as Z Z' = B. */
    is_right &= test->itype == 3 ? are_close("Z Z' - B", matrix_product(&z, 'N', &z, 'C'),
                                             matrix_clone(b), limit)
                                 : are_close("Z' B Z - I", matrix_product(&z, 'C', &bz, 'N'),
                                             matrix_identity(call->m), limit);
    storage_free(&z);
    storage_free(&bz);
    storage_free(&az);
    return is_right;
}

static bool has_right_factor(const eigen_call *call, const test_matrix *b)
{
    const eigen_case *const test = &call->test;
    test_matrix factor = matrix_part(&call->b, test->uplo, test->n, test->n);
    const test_matrix product = test->uplo == 'L' ? matrix_product(&factor, 'N', &factor, 'C')
                                                  : matrix_product(&factor, 'C', &factor, 'N');
    storage_free(&factor);
    return are_close("the factor's residual", product, matrix_clone(b), tolerance(test));
}

static bool keeps_the_rest(const eigen_call *call)
{
    const eigen_case *const test = &call->test;
    const bool fills_a = test->jobz == 'V' && test->stem[4] != 'r';
    bool is_kept = storage_padding_intact(&call->a) && storage_padding_intact(&call->b) &&
                   storage_padding_intact(&call->z);
    for (int j = 0; j < test->n; j++)
        for (int i = 0; i < test->n; i++)
            if (test->uplo == 'L' ? i < j : i > j)
                is_kept &= (fills_a || storage_same(&call->a, &call->given_a, i, j)) &&
                           storage_same(&call->b, &call->given_b, i, j);
    for (int64_t j = test->jobz == 'V' ? call->m : 0; j < call->z.columns; j++)
        is_kept &= isnan(creal(storage_get(&call->z, 0, j))) != 0;
    return is_kept || complain("the call wrote where it must not");
}

bool eigen_is_right(const eigen_call *call)
{
    const eigen_case *const test = &call->test;
    if (call->info != 0 || !call->reports_sizes || !call->reports_supports)
        return complain("info is %d, or a work array or isuppz is wrong", call->info);
    test_matrix a = matrix_hermitian(&call->given_a, test->uplo);
    test_matrix b =
        test->itype ? matrix_hermitian(&call->given_b, test->uplo) : matrix_identity(test->n);
    const bool is_right = has_right_values(call, matrix_norm(&a)) && keeps_the_rest(call) &&
                          (test->jobz == 'N' || call->m == 0 || has_right_vectors(call, &a, &b)) &&
                          (!test->itype || has_right_factor(call, &b));
    storage_free(&a);
    storage_free(&b);
    return is_right;
}
