/* Checks the results. Errors in the 1-norm may be a rounding for each row or column, and a few
 * more.
 */
#include "orthogonal.h"

#include <math.h>
#include <string.h>

enum { RIGHT_SIDES = 3 };

static double tolerance(const orthogonal_case *test)
{
    return (20 + fmax(test->m, test->n)) * epsilon_of(test->precision);
}

/* Frees `product`. */
static bool is_near(const char *what, test_matrix product, const test_matrix *expected,
                    double limit)
{
    const bool is_within = within(what, matrix_distance(&product, expected), limit);
    storage_free(&product);
    return is_within;
}

/* Whether the columns are orthonormal, or with `op` 'N' the rows. */
static bool is_orthonormal(const orthogonal_case *test, const test_matrix *q, char op)
{
    test_matrix identity = matrix_identity(op == 'N' ? q->rows : q->columns);
    const bool is_right =
        is_near("the loss of orthogonality", matrix_product(q, op, q, op == 'N' ? 'C' : 'N'),
                &identity, 4 * tolerance(test));
    storage_free(&identity);
    return is_right;
}

static test_matrix corner(test_matrix matrix, int64_t row, int64_t rows, int64_t columns)
{
    matrix.data = storage_address(&matrix, row, 0);
    matrix.rows = rows;
    matrix.columns = columns;
    matrix.mapping = NULL;
    return matrix;
}

static test_matrix column_of(test_matrix matrix, int64_t column)
{
    matrix.data = storage_address(&matrix, 0, column);
    return corner(matrix, 0, matrix.rows, 1);
}

/* The CPU's ormqr reads the device's reflectors, and the device's agrees with it. */
static bool reflectors_apply_alike(const orthogonal_call *qr, const char *side, const char *trans)
{
    const orthogonal_case *const test = &qr->test;
    const char *const stem = qr->a.is_complex ? "unmqr" : "ormqr";
    test_matrix c[2], work = matrix_new(test->precision, 21, 1);
    c[0] = matrix_random(test->precision, *side == 'L' ? test->m : 21, *side == 'L' ? 21 : test->m);
    c[1] = matrix_clone(&c[0]);
    int info[2] = {-99, -99};
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        if (on_cpu)
            cpu_begin();
        LAPACK(test->precision, stem, side, trans, INT(c[0].rows), INT(c[0].columns),
               INT(qr->tau.rows), MATRIX(qr->a), qr->tau.data, MATRIX(c[on_cpu]), work.data,
               INT(21), &info[on_cpu]);
    }
    cpu_end();
    const bool is_right =
        info[0] == 0 && storage_padding_intact(&c[0]) &&
        within(stem, matrix_distance(&c[0], &c[1]), tolerance(test) * matrix_norm(&c[1]));
    storage_free(&c[0]);
    storage_free(&c[1]);
    storage_free(&work);
    return is_right;
}

/* Each column's residual is small beside that column. */
static bool qr_is_right(const orthogonal_call *call, const test_matrix *a)
{
    const orthogonal_case *const test = &call->test;
    const int64_t count = call->tau.rows;
    test_matrix formed = matrix_clone(&call->a), work = matrix_new(test->precision, count, 1);
    int info = -99;
    LAPACK(test->precision, a->is_complex ? "ungqr" : "orgqr", &test->m, INT(count), INT(count),
           MATRIX(formed), call->tau.data, work.data, INT(count), &info);
    const test_matrix q = corner(formed, 0, test->m, count);
    test_matrix r = matrix_part(&call->a, 'U', count, test->n);
    test_matrix product = matrix_product(&q, 'N', &r, 'N');
    bool is_right = info == 0 && storage_padding_intact(&formed) && is_orthonormal(test, &q, 'C');
    for (int64_t j = 0; j < test->n && is_right; j++) {
        const test_matrix found = column_of(product, j), given = column_of(*a, j);
        is_right = within("a column of QR - A", matrix_distance(&found, &given),
                          tolerance(test) * matrix_norm(&given)) &&
                   (j >= count || cimag(storage_get(&r, j, j)) == 0);
    }
    test_matrix *const made[] = {&formed, &work, &r, &product};
    for (size_t i = 0; i < sizeof made / sizeof made[0]; i++)
        storage_free(made[i]);
    const char *const adjoint = a->is_complex ? "C" : "T";
    return is_right && reflectors_apply_alike(call, "L", "N") &&
           reflectors_apply_alike(call, "L", adjoint) && reflectors_apply_alike(call, "R", "N") &&
           reflectors_apply_alike(call, "R", adjoint);
}

static bool values_agree(const orthogonal_call *call, const orthogonal_call *cpu)
{
    const double limit = tolerance(&call->test) * creal(storage_get(&cpu->s, 0, 0));
    double last = INFINITY;
    for (int64_t i = 0; i < call->s.rows; i++) {
        const double value = creal(storage_get(&call->s, i, 0));
        if (!within("a value's error", cabs(value - storage_get(&cpu->s, i, 0)), limit) ||
            !within("a value's rise", value - last, 0) || value < 0)
            return false;
        last = value;
    }
    return true;
}

/* The sum of squares in the first column, from `row` on. */
static double squares_from(const test_matrix *b, int64_t row)
{
    double sum = 0;
    for (; row < b->rows; row++)
        sum += pow(cabs(storage_get(b, row, 0)), 2);
    return sum;
}

/* The cases have a clear rank and are well conditioned at it, so the solution is the CPU's. So are
   gels's factors, and at full rank the residual that the rows past the solution give. */
static bool solution_is_right(const orthogonal_call *call, const orthogonal_call *cpu)
{
    const orthogonal_case *const test = &call->test;
    const bool is_gels = strcmp(test->routine, "gels") == 0;
    const test_matrix x = corner(call->b, 0, is_gels ? call->b.rows : test->n, RIGHT_SIDES);
    const double limit = 30 * tolerance(test);
    if (!within("the solution's error", matrix_distance(&x, &cpu->b), limit * matrix_norm(&cpu->b)))
        return false;
    if (is_gels)
        return within("the factors' error", matrix_distance(&call->a, &cpu->a),
                      limit * matrix_norm(&cpu->a));
    const double residual = squares_from(&cpu->b, test->n);
    return values_agree(call, cpu) &&
           (call->rank == cpu->rank || complain("the rank is %d, not %d", call->rank, cpu->rank)) &&
           (cpu->rank < test->n ||
            within("the residual's error", fabs(squares_from(&call->b, test->n) - residual),
                   limit * residual));
}

static bool svd_is_right(const orthogonal_call *call, const test_matrix *a)
{
    const orthogonal_case *const test = &call->test;
    const bool is_gesdd = test->jobs[1] == '\0';
    const char u_job = test->jobs[0], v_job = test->jobs[!is_gesdd];
    const int64_t count = call->s.rows;
    const bool u_is_in_a = u_job == 'O' && !(is_gesdd && test->m < test->n);
    const test_matrix u = u_is_in_a ? corner(call->a, 0, test->m, count) : call->u;
    const test_matrix vt =
        v_job == 'O' && !u_is_in_a ? corner(call->a, 0, count, test->n) : call->vt;
    if ((u_job != 'N' && !is_orthonormal(test, &u, 'C')) ||
        (v_job != 'N' && !is_orthonormal(test, &vt, 'N')))
        return false;
    if (u_job == 'N' || v_job == 'N')
        return true;
    test_matrix scaled = matrix_part(&u, 'A', test->m, count);
    for (int64_t j = 0; j < count; j++) {
        const test_matrix column = column_of(scaled, j);
        storage_scale(&column, creal(storage_get(&call->s, j, 0)));
    }
    const test_matrix rows = corner(vt, 0, count, test->n);
    const bool is_right = is_near("U S V' - A", matrix_product(&scaled, 'N', &rows, 'N'), a,
                                  tolerance(test) * matrix_norm(a));
    storage_free(&scaled);
    return is_right;
}

static bool is_tidy(const orthogonal_call *call)
{
    return (call->info == 0 && creal(storage_get(&call->work, 0, 0)) >= 1 &&
            storage_padding_intact(&call->a) && storage_padding_intact(&call->b) &&
            storage_padding_intact(&call->u) && storage_padding_intact(&call->vt)) ||
           complain("info is %d, or work(1) or the padding is wrong", call->info);
}

bool orthogonal_is_right(const orthogonal_case *test)
{
    test_matrix a = matrix_of_kind(test->precision, test->m, test->n, test->kind);
    test_matrix b =
        matrix_random(test->precision, test->m > test->n ? test->m : test->n, RIGHT_SIDES);
    orthogonal_call call = orthogonal_make(*test, &a, &b), cpu = orthogonal_make(*test, &a, &b);
    const bool is_svd = strncmp(test->routine, "ges", 3) == 0;
    orthogonal_run(&call);
    if (is_svd)
        cpu.test.jobs = "NN";
    cpu_begin();
    orthogonal_run(&cpu);
    cpu_end();
    bool is_right = is_tidy(&call);
    if (is_svd)
        is_right = is_right && values_agree(&call, &cpu) && svd_is_right(&call, &a);
    else if (strcmp(test->routine, "geqrf") == 0)
        is_right = is_right && qr_is_right(&call, &a);
    else
        is_right = is_right && solution_is_right(&call, &cpu);
    orthogonal_free(&call);
    orthogonal_free(&cpu);
    storage_free(&a);
    storage_free(&b);
    return is_right;
}
