/* A small BLAS on device matrices. Sizes come from the views, and transposes and conjugates are
   properties of the input views. An output must not overlap an input. */
#ifndef SHUNTBLAS_DEVICE_BLAS_H
#define SHUNTBLAS_DEVICE_BLAS_H

#include "device/matrix.h"

/* c = alpha a b + beta c. With beta = 0, c is not read. */
void device_gemm(struct device *device, double alpha, struct device_matrix a,
                 struct device_matrix b, double beta, struct device_matrix c);

/* As device_gemm, but reads and writes only one triangle of c, which may be a trapezoid: its
   diagonal starts at the view's corner. */
void device_gemmt(struct device *device, enum triangle triangle, double alpha,
                  struct device_matrix a, struct device_matrix b, double beta,
                  struct device_matrix c);

/* One triangle of c = alpha a a' + beta c. Rounding can leave an imaginary part on the diagonal. */
static inline void device_herk(struct device *device, enum triangle triangle, double alpha,
                               struct device_matrix a, double beta, struct device_matrix c)
{
    device_gemmt(device, triangle, alpha, a, device_adjoint(a), beta, c);
}

/* Replaces b by inverse(t) b on the LEFT, or by b inverse(t) on the RIGHT, by substitution.
   `triangle` is that of the view t as it is given, after any transposing. `structure` is TRIANGULAR
   or UNIT_TRIANGULAR. The other triangle, and a unit diagonal, may hold anything. */
void device_trsm(struct device *device, enum side side, enum triangle triangle,
                 enum structure structure, struct device_matrix t, struct device_matrix b);

/* to = alpha from + beta to. With beta = 0, `to` is not read. `from` may be `to` itself. */
void device_add(struct device *device, double alpha, struct device_matrix from, double beta,
                struct device_matrix to);

static inline void device_copy(struct device *device, struct device_matrix from,
                               struct device_matrix to)
{
    device_add(device, 1, from, 0, to);
}

/* Copies one triangle or trapezoid of `from`, and fills in the rest of `to` as `structure` implies:
   with a mirror image, zeros, or zeros and a unit diagonal. GENERAL leaves the rest as it is.
   `from` may be `to` itself. */
void device_expand(struct device *device, enum triangle triangle, enum structure structure,
                   struct device_matrix from, struct device_matrix to);

/* Sets the diagonal of `to` to one value, and all else to another. */
void device_fill(struct device *device, double off_diagonal, double diagonal,
                 struct device_matrix to);

#endif
