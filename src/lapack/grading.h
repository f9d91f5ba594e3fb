/* Tells where gesvd would be more accurate than the device. Its errors can be small beside each
   singular value, however tiny, if the matrix is graded or its reduction is nearly exact. */
#ifndef SHUNTBLAS_LAPACK_GRADING_H
#define SHUNTBLAS_LAPACK_GRADING_H

#include "matrix/view.h"

/* Whether the device's decomposition of `a`, which has these singular values, is as accurate. */
bool matches_gesvd(struct view a, struct view values, bool has_vectors);

#endif
