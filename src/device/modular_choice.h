/* Which products the modular family does with integers, and which with its FP64 kernel. */
#ifndef SHUNTBLAS_DEVICE_MODULAR_CHOICE_H
#define SHUNTBLAS_DEVICE_MODULAR_CHOICE_H

#include "device/product.h"

/* Where the profile says `modular = if_faster`, times both ways, unless the cache has their costs.
   Must be called outside a job. If it fails, products stay with the FP64 kernel. */
void modular_learn_costs(struct device *device, const struct product_kernels *kernels);

bool modular_takes(const struct product_kernels *kernels, const struct product *product);

/* A profile's rate may be that of the integer kernels. Returns it, or the FP64 kernel's if that is
   known to be lower. */
int64_t modular_native_gflops(const struct product_kernels *kernels, int64_t gflops);

#endif
