/* Runs a call on the devices that a decision names. */
#ifndef SHUNTBLAS_ROUTE_OFFLOAD_H
#define SHUNTBLAS_ROUTE_OFFLOAD_H

#include "route/router.h"

/* Waits for its turn, and returns the decision's reason or else what went wrong. A level-3 call is
   finished either way. A LAPACK call that went wrong is untouched, and must be forwarded. */
enum reason offload(struct router *router, const struct request *request,
                    const struct decision *decision);

#endif
