/* Folds a product that came back from a device into the program's matrix. */
#ifndef SHUNTBLAS_MATRIX_MERGE_H
#define SHUNTBLAS_MATRIX_MERGE_H

#include "matrix/view.h"

/* out = alpha * product + beta * out, on the stored elements of a window that is not transposed.
   The product's columns are `product_stride` elements apart. With beta = 0, `out` is not read. */
void merge(const struct view *out, const char *product, int64_t product_stride, struct scalar alpha,
           struct scalar beta, bool streaming);

#endif
