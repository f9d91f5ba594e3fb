/* A symmetric or Hermitian eigenproblem in the caller's arrays: what all its drivers have in
   common. */
#ifndef SHUNTBLAS_LAPACK_HERMITIAN_EIGEN_H
#define SHUNTBLAS_LAPACK_HERMITIAN_EIGEN_H

#include "lapack/routine.h"

/* The generalised forms are numbered as LAPACK's itype. */
enum eigen_form { A_X_IS_LAMBDA_X, A_X_IS_LAMBDA_B_X, A_B_X_IS_LAMBDA_X, B_A_X_IS_LAMBDA_X };

struct eigenproblem {
    enum eigen_form form;
    struct view a;
    struct view b;       /* of a generalised form; receives its Cholesky factor */
    void *values;        /* reals */
    struct view vectors; /* a column for each wanted value, or none; may be the array of `a` */
    struct range wanted; /* counted from the least value */
    bool has_bounds;     /* whether only values in (above, up_to] are wanted */
    double above, up_to;
};

/* The kernels of the standard form. The others also need cholesky_prepare. */
bool eigenproblem_prepare(struct device *device, enum precision precision);

void eigenproblem_cost(const struct lapack_call *call, const struct eigenproblem *problem,
                       struct lapack_work *work);

/* Solves it in one job, and narrows `wanted` and `vectors` to the values within the bounds. */
enum outcome eigenproblem_solve(struct device *device, struct eigenproblem *problem);

#endif
