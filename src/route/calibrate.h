/* Fits cost models by timing calls on scratch matrices. */
#ifndef SHUNTBLAS_ROUTE_CALIBRATE_H
#define SHUNTBLAS_ROUTE_CALIBRATE_H

#include "route/cost.h"
#include "route/probe.h"

/* About what calibrate_device and calibrate_refine take. */
#define DEVICE_CALIBRATION_SECONDS 0.15
#define REFINEMENT_SECONDS 1.0

/* The time of a gemm of edge^3, or 0 on failure. */
double calibrate_cube(const struct subject *subject, int64_t edge);

/* Sets the three rates. */
bool calibrate_device(const struct subject *subject, struct cost_model *model);

/* Adds the grid and the routines to a model that has its rates. */
bool calibrate_refine(const struct subject *subject, struct cost_model *model);

#endif
