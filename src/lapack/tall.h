/* The tall form of a caller's matrix: the matrix itself, or its adjoint if it is wide. Least
   squares and the SVD are written for that form alone. */
#ifndef SHUNTBLAS_LAPACK_TALL_H
#define SHUNTBLAS_LAPACK_TALL_H

#include "lapack/job.h"

static inline bool is_wide(struct view a)
{
    return range_length(a.rows) < range_length(a.cols);
}

/* The kernels take a vector whose squares underflow for zero. That is less than a rounding error
   beside a number of this size. */
static inline double least_reflected(enum precision precision)
{
    return real_precision(precision) == SINGLE ? 0x1p-27 : 0x1p-432;
}

/* Whether some element is that large, which makes reflectors accurate for the matrix as a whole. */
bool can_reflect_matrix(struct view a);

/* Whether each column and each row has such an element or is zero. LAPACK's QR is accurate for each
   column, and for tiny rows too if they come last. */
bool can_reflect_lines(struct view a);

/* As device_allocate, but every column starts on a boundary of the device's cache. */
struct device_matrix allocate_aligned(struct device *device, enum precision precision, int64_t rows,
                                      int64_t cols);

/* Uploads the tall form into the first columns of a new matrix that has `more_cols` others. */
struct device_matrix upload_tall(struct job *job, struct view a, int64_t more_cols);

/* Downloads `from` or its adjoint. Does nothing if `from` is empty. */
void download_oriented(struct job *job, struct view to, struct device_matrix from, bool adjoint);

#endif
