#include "lapack/arguments.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

int64_t lapack_integer_at(const struct lapack_call *call, int at, int64_t index)
{
    const void *const array = call->arguments[at];
    return call->has_wide_integers ? ((const int64_t *)array)[index]
                                   : ((const int32_t *)array)[index];
}

void lapack_set_integer_at(const struct lapack_call *call, int at, int64_t index, int64_t value)
{
    if (call->has_wide_integers)
        ((int64_t *)call->arguments[at])[index] = value;
    else
        ((int32_t *)call->arguments[at])[index] = value < INT32_MAX ? (int32_t)value : INT32_MAX;
}

double lapack_real(const struct lapack_call *call, int at)
{
    return scalar_load(real_precision(call->precision), call->arguments[at]).real;
}

void lapack_set_real(const struct lapack_call *call, int at, double value)
{
    scalar_store(real_precision(call->precision), call->arguments[at], (struct scalar){value, 0});
}

/* toupper would follow the program's locale. */
char lapack_flag(const struct lapack_call *call, int at)
{
    return text_upper(*(const char *)call->arguments[at]);
}

bool lapack_flag_is(const struct lapack_call *call, int at, const char *letters)
{
    const char letter = lapack_flag(call, at);
    return letter && strchr(letters, letter);
}

enum triangle lapack_triangle(const struct lapack_call *call, int at)
{
    const char letter = lapack_flag(call, at);
    return letter == 'L' ? LOWER : letter == 'U' ? UPPER : WHOLE;
}

struct view lapack_matrix(const struct lapack_call *call, int at, int64_t rows, int64_t cols)
{
    struct view matrix = view_of_array(call->arguments[at], call->precision, rows, cols);
    matrix.stride = lapack_integer(call, at + 1);
    return matrix;
}

struct view lapack_triangle_of(struct view matrix, enum triangle stored, enum structure structure)
{
    matrix.stored = stored;
    matrix.structure =
        structure == HERMITIAN && !is_complex(matrix.precision) ? SYMMETRIC : structure;
    return matrix;
}

bool lapack_matrix_is_valid(struct view matrix)
{
    const int64_t longest_edge = INT64_C(1) << 28;
    const int64_t rows = range_length(matrix.rows);
    const int64_t cols = range_length(matrix.cols);
    return rows > 0 && cols > 0 && rows <= longest_edge && cols <= longest_edge &&
           matrix.stride >= rows;
}

void lapack_set_work(const struct lapack_call *call, int at, enum precision precision, int64_t size)
{
    double value = (double)size;
    if (real_precision(precision) == SINGLE && (int64_t)(float)size < size)
        value = nextafterf((float)size, INFINITY);
    scalar_store(precision, call->arguments[at], (struct scalar){value, 0});
}
