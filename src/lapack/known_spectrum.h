/* Checks newly built kernels on a dense matrix whose singular values are known. */
#ifndef SHUNTBLAS_LAPACK_KNOWN_SPECTRUM_H
#define SHUNTBLAS_LAPACK_KNOWN_SPECTRUM_H

#include "lapack/job.h"

/* Gets a matrix that is tall enough for several work-groups and wider than a panel, and a real
   column of its singular values. Returns a matrix, no larger, that should be zero. */
typedef struct device_matrix residual_function(struct job *job, struct device_matrix a,
                                               struct device_matrix spectrum);

/* Runs a job of its own. OUTCOME_DECLINED means a wrong result. */
enum outcome known_spectrum_check(struct device *device, enum precision precision,
                                  residual_function *residual);

#endif
