/* Checks newly built factorisation kernels on a product of known triangular factors. */
#ifndef SHUNTBLAS_LAPACK_KNOWN_FACTORS_H
#define SHUNTBLAS_LAPACK_KNOWN_FACTORS_H

#include "lapack/job.h"

struct known_factors {
    enum precision precision;
    int64_t rows, cols;
    int64_t rank; /* the columns of L, and the rows of U */
    /* Whether U is the adjoint of L. Otherwise L has a unit diagonal, and rows are shuffled. */
    bool is_hermitian;
    int64_t finished_cols; /* those that are compared */
    /* Must leave L, and U unless the product is Hermitian, in place of the product. */
    void (*factor)(struct job *job, struct device_matrix a);
};

/* Runs a job of its own. OUTCOME_DECLINED means a wrong result. */
enum outcome known_factors_check(struct device *device, const struct known_factors *known);

#endif
