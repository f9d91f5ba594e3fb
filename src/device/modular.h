/* The modular family: double-precision products from 8-bit integer ones. kernels/residues.cl and
   docs/accuracy.md describe the method. */
#ifndef SHUNTBLAS_DEVICE_MODULAR_H
#define SHUNTBLAS_DEVICE_MODULAR_H

#include "device/product.h"

/* For packed factors, and a beta of 0 or 1. Cells of the output whose accuracy is not proven go to
   the FP64 kernel. On a device without one they become NaN, which device_merge refuses. */
void modular_multiply(struct device *device, const struct product_kernels *kernels,
                      const struct product *product);

#endif
