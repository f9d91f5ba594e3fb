#include "problem.h"

#include "tap.h"

#include <math.h>
#include <stdlib.h>

operand operand_with(operand base, char trans)
{
    base.transposed ^= trans != 'N';
    base.conjugated ^= trans == 'C';
    return base;
}

operand problem_a(const blas_problem *problem)
{
    const blas_case *test = &problem->test;
    operand a = {.stored = &problem->a, .upper = test->uplo == 'U'};
    if (problem->traits.family == FAMILY_SYMMETRIC) {
        a.form = problem->traits.is_hermitian ? FORM_HERMITIAN : FORM_SYMMETRIC;
        return a;
    }
    if (problem->traits.family == FAMILY_TRIANGULAR) {
        a.form = FORM_TRIANGULAR;
        a.unit_diagonal = test->diag == 'U';
    }
    return operand_with(a, test->trans_a);
}

operand problem_output(const blas_problem *problem, const test_matrix *stored)
{
    operand output = {.stored = stored, .upper = problem->test.uplo == 'U'};
    if (problem->traits.updates_triangle)
        output.form = problem->traits.is_hermitian ? FORM_HERMITIAN : FORM_SYMMETRIC;
    return output;
}

bool operand_stores(const operand *matrix, int64_t row, int64_t column)
{
    return matrix->form == FORM_GENERAL || row == column ||
           ((row < column) == matrix->upper) != matrix->transposed;
}

double complex operand_get(const operand *matrix, int64_t row, int64_t column)
{
    const bool mirrored = !operand_stores(matrix, row, column);
    const bool hermitian = matrix->form == FORM_HERMITIAN;
    if (mirrored && matrix->form == FORM_TRIANGULAR)
        return 0;
    if (row == column && matrix->unit_diagonal)
        return 1;
    const double complex value = mirrored != matrix->transposed
                                     ? storage_get(matrix->stored, column, row)
                                     : storage_get(matrix->stored, row, column);
    if (row == column && hermitian)
        return creal(value);
    return (mirrored && hermitian) != matrix->conjugated ? conj(value) : value;
}

bounded *bounded_vector(int64_t length)
{
    bounded *vector = calloc((size_t)length + 1, sizeof *vector);
    require(vector != NULL, "memory for a vector");
    return vector;
}

static double magnitude_of(double complex value)
{
    return fabs(creal(value)) + fabs(cimag(value));
}

void operand_apply(const operand *matrix, double complex scale, const bounded *x, bounded *y)
{
    const test_matrix *stored = matrix->stored;
    const int64_t rows = matrix->transposed ? stored->columns : stored->rows;
    const int64_t columns = matrix->transposed ? stored->rows : stored->columns;
    for (int64_t column = 0; column < columns; column++) {
        const long double complex factor = scale * x[column].value;
        const long double magnitude = magnitude_of(scale) * x[column].magnitude;
        for (int64_t row = 0; magnitude != 0 && row < rows; row++) {
            if (matrix->form == FORM_TRIANGULAR && !operand_stores(matrix, row, column))
                continue;
            const double complex element = operand_get(matrix, row, column);
            y[row].value += stored->is_complex ? element * factor : creal(element) * creall(factor);
            y[row].magnitude += magnitude_of(element) * magnitude;
        }
    }
}

/* Never 0, since the reference BLAS skips zeros. */
static double random_real(uint64_t *state, bool rounded)
{
    static const double integers[] = {-3, -2, -1, 1, 2, 3};
    const uint64_t bits = next_random(state);
    return rounded ? ((double)(bits >> 12) + 0.5) * 0x1p-51 - 1 : integers[bits % 6];
}

static double complex random_element(const blas_problem *problem, uint64_t *state)
{
    const double real = random_real(state, problem->test.rounded);
    return problem->traits.is_complex ? real + random_real(state, problem->test.rounded) * I : real;
}

/* An exact solve divides by powers of two; a rounded one needs a dominant diagonal. */
static double complex for_solving(const blas_problem *problem, double complex value, bool diagonal)
{
    if (problem->test.rounded)
        return diagonal ? value + 2 : value / (double)problem->test.k;
    if (!diagonal)
        return value;
    return copysign(fabs(creal(value)) == 1 ? 1 : 2, creal(value)) * (cimag(value) > 0 ? I : 1);
}

static void fill(const blas_problem *problem, operand matrix, uint64_t *state)
{
    const test_matrix *stored = matrix.stored;
    matrix.transposed = false;
    const int64_t lines = stored->row_major ? stored->rows : stored->columns;
    const int64_t length = stored->row_major ? stored->columns : stored->rows;
    for (int64_t line = 0; line < lines; line++)
        for (int64_t i = 0; i < length; i++) {
            const int64_t row = stored->row_major ? line : i, column = stored->row_major ? i : line;
            if (!operand_stores(&matrix, row, column) || (row == column && matrix.unit_diagonal))
                continue;
            double complex value = random_element(problem, state);
            if (problem->traits.solves && matrix.form == FORM_TRIANGULAR)
                value = for_solving(problem, value, row == column);
            if (row == column && matrix.form == FORM_HERMITIAN)
                value = __builtin_complex(creal(value), (double)NAN);
            storage_set(stored, row, column, value);
        }
}

/* Sets B to A X for an X of small integers, so that substitution is exact in any order. X has rank
   2, which makes this a matter of two matrix-vector products. */
static void fill_right_hand_side(const blas_problem *problem, uint64_t *state)
{
    const blas_case *test = &problem->test;
    const bool left = test->side == 'L';
    const operand a = operand_with(problem_a(problem), left ? 'N' : 'T');
    bounded *x = bounded_vector(test->k), *products[2];
    for (int term = 0; term < 2; term++) {
        for (int64_t i = 0; i < test->k; i++)
            x[i] = (bounded){random_element(problem, state), 1};
        products[term] = bounded_vector(test->k);
        operand_apply(&a, 1, x, products[term]);
    }
    for (int64_t j = 0; j < (left ? test->n : test->m); j++) {
        const double first = random_real(state, false), second = random_real(state, false);
        for (int64_t i = 0; i < test->k; i++)
            storage_set(&problem->c, left ? i : j, left ? j : i,
                        first * (double complex)products[0][i].value +
                            second * (double complex)products[1][i].value);
    }
    free(x);
    free(products[0]);
    free(products[1]);
}

static test_matrix allocate(const blas_problem *problem, int which, int64_t rows, int64_t columns,
                            char trans)
{
    test_matrix matrix = {.is_single = problem->traits.is_single,
                          .is_complex = problem->traits.is_complex,
                          .row_major = problem->test.via == VIA_ROW_MAJOR,
                          .rows = trans == 'N' ? rows : columns,
                          .columns = trans == 'N' ? columns : rows};
    storage_allocate(&matrix, problem->test.padding[which], problem->test.seed >> which & 1);
    return matrix;
}

blas_problem problem_make(const blas_case *test)
{
    blas_problem problem = {.test = completed_case(test), .traits = traits_of(test->routine)};
    const blas_case *full = &problem.test;
    const routine_family family = problem.traits.family;
    problem.a =
        allocate(&problem, 0, problem.traits.has_side ? full->k : full->m, full->k, full->trans_a);
    if (family == FAMILY_GENERAL)
        problem.b = allocate(&problem, 1, full->k, full->n, full->trans_b);
    else if (family == FAMILY_SYMMETRIC)
        problem.b = allocate(&problem, 1, full->m, full->n, 'N');
    else if (family == FAMILY_RANK_2K)
        problem.b = allocate(&problem, 1, full->n, full->k, full->trans_a);
    problem.c = allocate(&problem, 2, full->m, full->n, 'N');

    uint64_t state = full->seed;
    fill(&problem, problem_a(&problem), &state);
    fill(&problem, (operand){.stored = &problem.b}, &state);
    if (problem.traits.solves && !full->rounded)
        fill_right_hand_side(&problem, &state);
    else if (full->beta != 0 || family == FAMILY_TRIANGULAR)
        fill(&problem, problem_output(&problem, &problem.c), &state);
    return problem;
}

void problem_seal(blas_problem *problem)
{
    storage_free(&problem->original);
    problem->original = storage_copy(&problem->c);
    storage_set_writable(&problem->a, false);
    storage_set_writable(&problem->b, false);
}

void problem_free(blas_problem *problem)
{
    storage_free(&problem->a);
    storage_free(&problem->b);
    storage_free(&problem->c);
    storage_free(&problem->original);
}
