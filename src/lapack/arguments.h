/* Reads and writes the arguments of a LAPACK call, at the caller's integer width. `at` is an
   argument's position, counted from 0. */
#ifndef SHUNTBLAS_LAPACK_ARGUMENTS_H
#define SHUNTBLAS_LAPACK_ARGUMENTS_H

#include "lapack/routine.h"

/* Element `index` of an array of integers. */
int64_t lapack_integer_at(const struct lapack_call *call, int at, int64_t index);
void lapack_set_integer_at(const struct lapack_call *call, int at, int64_t index, int64_t value);

static inline int64_t lapack_integer(const struct lapack_call *call, int at)
{
    return lapack_integer_at(call, at, 0);
}

static inline void lapack_set_integer(const struct lapack_call *call, int at, int64_t value)
{
    lapack_set_integer_at(call, at, 0, value);
}

/* A real of the call's precision, also in a complex routine. */
double lapack_real(const struct lapack_call *call, int at);
void lapack_set_real(const struct lapack_call *call, int at, double value);

/* The first letter of a string, in upper case. */
char lapack_flag(const struct lapack_call *call, int at);

/* Whether that letter is one of `letters`. */
bool lapack_flag_is(const struct lapack_call *call, int at, const char *letters);

/* LOWER or UPPER; WHOLE for any other letter. */
enum triangle lapack_triangle(const struct lapack_call *call, int at);

/* The matrix at `at`, whose leading dimension is the next argument. */
struct view lapack_matrix(const struct lapack_call *call, int at, int64_t rows, int64_t cols);

/* One triangle of such a matrix. */
struct view lapack_triangle_of(struct view matrix, enum triangle stored, enum structure structure);

/* Whether it has elements and a valid leading dimension, and its sizes fit a kernel's indices. */
bool lapack_matrix_is_valid(struct view matrix);

/* Sets the first element of a work array of the given precision to a size, rounded up. */
void lapack_set_work(const struct lapack_call *call, int at, enum precision precision,
                     int64_t size);

#endif
