/* Products of device matrices, on kernels of the caller's choosing. */
#ifndef SHUNTBLAS_DEVICE_GEMM_H
#define SHUNTBLAS_DEVICE_GEMM_H

#include "device/product.h"

/* c = factors[LEFT] * transpose(factors[RIGHT]) + beta * c. See struct product. */
struct gemm {
    struct factor factors[SIDE_COUNT];
    double beta;
    struct device_matrix c;
    enum triangle triangle;
    int64_t diagonal;
};

/* No matrix may be empty. */
void gemm_with(struct device *device, const struct product_kernels *kernels,
               const struct gemm *gemm);

#endif
