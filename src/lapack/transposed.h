/* Operations of device/blas.h whose output may be a transposed view, so that an algorithm written
   for a lower triangle serves the upper one too. */
#ifndef SHUNTBLAS_LAPACK_TRANSPOSED_H
#define SHUNTBLAS_LAPACK_TRANSPOSED_H

#include "device/blas.h"

/* The view in which the given triangle of `a` is the lower one. */
static inline struct device_matrix as_lower(enum triangle triangle, struct device_matrix a)
{
    return triangle == LOWER ? a : device_transpose(a);
}

static inline struct device_matrix as_stored(struct device_matrix a)
{
    return a.transposed ? device_transpose(a) : a;
}

/* c += alpha a b */
void add_product(struct device *device, double alpha, struct device_matrix a,
                 struct device_matrix b, struct device_matrix c);

/* The same for the lower trapezoid of c alone. */
void add_lower_product(struct device *device, double alpha, struct device_matrix a,
                       struct device_matrix b, struct device_matrix c);

/* As device_trsm. */
void substitute(struct device *device, enum side side, enum triangle triangle,
                enum structure structure, struct device_matrix t, struct device_matrix b);

#endif
