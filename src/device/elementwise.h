/* The operations of blas.h that treat each element by itself. */
#ifndef SHUNTBLAS_DEVICE_ELEMENTWISE_H
#define SHUNTBLAS_DEVICE_ELEMENTWISE_H

#include "device/launch.h"

extern const struct module elementwise_module;

/* As device_add, on one triangle or on the whole. With alpha = 0, `from` is not read. */
void elementwise_add(struct device *device, enum triangle triangle, double alpha,
                     struct device_matrix from, double beta, struct device_matrix to);

#endif
