/* Sees a system through. A matrix that is too large for the device is halved on the host until its
   parts fit. The same steps carry on from the columns that a failing device has already written, so
   the caller's arrays need not be set aside. */
#ifndef SHUNTBLAS_LAPACK_HALVING_H
#define SHUNTBLAS_LAPACK_HALVING_H

#include "lapack/system.h"

/* The `run` of a system, whose info is argument `info_at`. */
enum outcome system_run(struct device *device, const struct system *system, int info_at);

#endif
