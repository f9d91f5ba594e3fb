/* What the steps of QR, least squares and the SVD cost. Each function adds to `work`. */
#ifndef SHUNTBLAS_LAPACK_ORTHOGONAL_COST_H
#define SHUNTBLAS_LAPACK_ORTHOGONAL_COST_H

#include "lapack/routine.h"

/* Applying `count` reflectors of `length` elements to `cols` columns. */
void add_reflector_cost(const struct lapack_call *call, int64_t length, int64_t count, int64_t cols,
                        struct lapack_work *work);

void add_qr_cost(const struct lapack_call *call, int64_t rows, int64_t cols,
                 struct lapack_work *work);

/* svd_values on a tall matrix. */
void add_singular_value_cost(const struct lapack_call *call, int64_t rows, int64_t cols,
                             struct lapack_work *work);

/* svd_vectors for `cols` values, without the reflectors that it applies. */
void add_singular_vector_cost(const struct lapack_call *call, int64_t cols,
                              struct lapack_work *work);

/* What the CPU's gesvd spends on the vectors of one or two `sides`, rotating them on one thread. */
void add_rotation_cost(const struct lapack_call *call, int64_t cols, int sides,
                       struct lapack_work *work);

#endif
