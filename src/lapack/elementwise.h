/* Launches kernels that have a work-item for each element of a matrix. */
#ifndef SHUNTBLAS_LAPACK_ELEMENTWISE_H
#define SHUNTBLAS_LAPACK_ELEMENTWISE_H

#include "base/arithmetic.h"
#include "lapack/choice.h"

/* The kernel has the precision of `shape` and groups of GROUP work-items. Its global ids are a row,
   which may lie past the last, and a column. */
static inline void elementwise_launch(struct device *device, const struct module *module,
                                      const char *kernel, struct device_matrix shape,
                                      const struct kernel_argument *arguments)
{
    const int64_t group = lapack_choice(device).group;
    const struct kernel_launch launch = {
        module, shape.precision, kernel, {divide_up(shape.rows, group), shape.cols}, {group, 1}};
    device_launch(device, launch, arguments);
}

#endif
