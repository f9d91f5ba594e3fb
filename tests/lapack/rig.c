#include "rig.h"

#include "../support/invoke.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { MOST_ARGUMENTS = 28, PADDING = 3 };

#define SEVEN(words, i)                                                                            \
    (words)[i], (words)[(i) + 1], (words)[(i) + 2], (words)[(i) + 3], (words)[(i) + 4],            \
        (words)[(i) + 5], (words)[(i) + 6]
#define SEVEN_WORDS uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t

/* Every argument is one word, and a routine ignores those that it does not have. */
__attribute__((no_sanitize("undefined"))) void
lapack_call_with(char precision, const char *stem, const void *const *arguments, size_t count)
{
    typedef void routine(SEVEN_WORDS, SEVEN_WORDS, SEVEN_WORDS, SEVEN_WORDS);
    char name[SYMBOL_SIZE];
    snprintf(name, sizeof name, "%c%s_", precision, stem);
    uintptr_t words[MOST_ARGUMENTS];
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        words[i] = i < count ? (uintptr_t)arguments[i] : 1; /* the length of a string */
    ((routine *)find_function(name))(SEVEN(words, 0), SEVEN(words, 7), SEVEN(words, 14),
                                     SEVEN(words, 21));
}

void cpu_begin(void)
{
    set_mode(SHUNTBLAS_MODE_CPU);
}

void cpu_end(void)
{
    set_mode(SHUNTBLAS_MODE_GPU);
}

double epsilon_of(char precision)
{
    return precision == 's' || precision == 'c' ? (double)FLT_EPSILON : DBL_EPSILON;
}

double random_real(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-52 - 1;
}

test_matrix matrix_new(char precision, int64_t rows, int64_t columns)
{
    test_matrix matrix = {.is_single = precision == 's' || precision == 'c',
                          .is_complex = precision == 'c' || precision == 'z',
                          .rows = rows,
                          .columns = columns};
    storage_allocate(&matrix, PADDING, false);
    return matrix;
}

test_matrix matrix_random(char precision, int64_t rows, int64_t columns)
{
    const test_matrix matrix = matrix_new(precision, rows, columns);
    for (int64_t j = 0; j < columns; j++) {
        for (int64_t i = 0; i < rows; i++) {
            const double imaginary = matrix.is_complex ? random_real() : 0;
            storage_set(&matrix, i, j, random_real() + imaginary * (double complex)I);
        }
    }
    return matrix;
}

test_matrix matrix_clone(const test_matrix *matrix)
{
    const char precision = "dszc"[matrix->is_single + 2 * matrix->is_complex];
    const test_matrix clone = matrix_new(precision, matrix->rows, matrix->columns);
    storage_assign(&clone, matrix);
    return clone;
}

test_matrix matrix_identity(int64_t order)
{
    const test_matrix identity = matrix_new('z', order, order);
    for (int64_t j = 0; j < order; j++)
        for (int64_t i = 0; i < order; i++)
            storage_set(&identity, i, j, i == j);
    return identity;
}

test_matrix matrix_part(const test_matrix *matrix, char part, int64_t rows, int64_t columns)
{
    const test_matrix result = matrix_new('z', rows, columns);
    const bool is_unit = part == 'l' || part == 'u', is_lower = part == 'l' || part == 'L';
    for (int64_t j = 0; j < columns; j++) {
        for (int64_t i = 0; i < rows; i++) {
            const bool is_stored = part == 'A' || (i == j ? !is_unit : (i > j) == is_lower);
            storage_set(&result, i, j, is_stored ? storage_get(matrix, i, j) : i == j);
        }
    }
    return result;
}

test_matrix matrix_hermitian(const test_matrix *matrix, char uplo)
{
    const test_matrix result = matrix_part(matrix, uplo, matrix->rows, matrix->rows);
    for (int64_t j = 0; j < matrix->rows; j++) {
        for (int64_t i = 0; i <= j; i++) {
            const double complex sum =
                storage_get(&result, i, j) + conj(storage_get(&result, j, i));
            storage_set(&result, j, i, i == j ? sum / 2 : conj(sum));
            storage_set(&result, i, j, i == j ? sum / 2 : sum);
        }
    }
    return result;
}

test_matrix matrix_product(const test_matrix *a, char op_a, const test_matrix *b, char op_b)
{
    test_matrix left = matrix_part(a, 'A', a->rows, a->columns);
    test_matrix right = matrix_part(b, 'A', b->rows, b->columns);
    const test_matrix c =
        matrix_new('z', op_a == 'N' ? a->rows : a->columns, op_b == 'N' ? b->columns : b->rows);
    const double complex one = 1, zero = 0;
    cpu_begin();
    LAPACK('z', "gemm", &op_a, &op_b, INT(c.rows), INT(c.columns),
           INT(op_a == 'N' ? a->columns : a->rows), &one, MATRIX(left), MATRIX(right), &zero,
           MATRIX(c));
    cpu_end();
    storage_free(&left);
    storage_free(&right);
    return c;
}

double matrix_distance(const test_matrix *a, const test_matrix *b)
{
    double norm = 0;
    for (int64_t j = 0; j < a->columns; j++) {
        double sum = 0;
        for (int64_t i = 0; i < a->rows; i++)
            sum += cabs(storage_get(a, i, j) - (b ? storage_get(b, i, j) : 0));
        if (isnan(sum))
            return sum;
        norm = fmax(norm, sum);
    }
    return norm;
}

double matrix_norm(const test_matrix *a)
{
    return matrix_distance(a, NULL);
}

bool within(const char *what, double error, double limit)
{
    return error <= limit || complain("%s is %g, over the limit of %g", what, error, limit);
}
