/* Where a call goes, and why. */
#ifndef SHUNTBLAS_ROUTE_DECISION_H
#define SHUNTBLAS_ROUTE_DECISION_H

#include "route/lineup.h"
#include "route/reason.h"

struct decision {
    enum reason reason;
    struct lineup lineup; /* if the reason is for a device */
    double cpu_estimate;  /* seconds; 0 if the model was not asked */
};

#endif
