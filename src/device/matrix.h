/* Matrices in a device's memory, and views of them. They last until the end of the job. */
#ifndef SHUNTBLAS_DEVICE_MATRIX_H
#define SHUNTBLAS_DEVICE_MATRIX_H

#include "device/device.h"

/* Element (i, j) is number first + i + j * stride of the buffer, with i and j exchanged if the view
   is transposed. Only inputs of the operations in blas.h may be transposed or conjugated. */
struct device_matrix {
    int buffer;
    enum precision precision;
    int64_t first, stride, rows, cols;
    bool transposed, conjugated;
};

/* Its elements are undefined, and its stride is `rows`. Memory that cannot be had ends the job with
   OUTCOME_SHORT_OF_MEMORY, so allocate large matrices before uploading any. */
struct device_matrix device_allocate(struct device *device, enum precision precision, int64_t rows,
                                     int64_t cols);

/* A column of 32-bit integers, which transfers treat as reals of single precision. */
static inline struct device_matrix device_allocate_integers(struct device *device, int64_t count)
{
    return device_allocate(device, SINGLE, count, 1);
}

/* Lets a later device_allocate of this job reuse the memory. Queued operations are not affected. */
void device_free(struct device *device, struct device_matrix matrix);

/* The `rows` x `cols` elements that start at (`row`, `col`). Operations on an empty block do
   nothing. */
static inline struct device_matrix device_block(struct device_matrix matrix, int64_t row,
                                                int64_t col, int64_t rows, int64_t cols)
{
    matrix.first += matrix.transposed ? col + row * matrix.stride : row + col * matrix.stride;
    matrix.rows = rows;
    matrix.cols = cols;
    return matrix;
}

static inline struct device_matrix device_rows(struct device_matrix matrix, int64_t row,
                                               int64_t rows)
{
    return device_block(matrix, row, 0, rows, matrix.cols);
}

static inline struct device_matrix device_columns(struct device_matrix matrix, int64_t col,
                                                  int64_t cols)
{
    return device_block(matrix, 0, col, matrix.rows, cols);
}

static inline struct device_matrix device_transpose(struct device_matrix matrix)
{
    const int64_t rows = matrix.rows;
    matrix.rows = matrix.cols;
    matrix.cols = rows;
    matrix.transposed = !matrix.transposed;
    return matrix;
}

/* The conjugate transpose. */
static inline struct device_matrix device_adjoint(struct device_matrix matrix)
{
    matrix.conjugated = is_complex(matrix.precision) && !matrix.conjugated;
    return device_transpose(matrix);
}

/* A view that is not transposed, with the two parts of each complex element in rows of their own. A
   complex matrix times a real one is then a real product. */
static inline struct device_matrix device_as_reals(struct device_matrix matrix)
{
    const int64_t parts = reals_per_element(matrix.precision);
    matrix.precision = real_precision(matrix.precision);
    matrix.first *= parts;
    matrix.stride *= parts;
    matrix.rows *= parts;
    return matrix;
}

static inline bool device_matrix_is_empty(struct device_matrix matrix)
{
    return matrix.rows <= 0 || matrix.cols <= 0;
}

#endif
