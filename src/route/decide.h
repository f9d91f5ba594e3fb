/* Decides where a large, valid call goes. Both functions may wait for a server. */
#ifndef SHUNTBLAS_ROUTE_DECIDE_H
#define SHUNTBLAS_ROUTE_DECIDE_H

#include "route/router.h"

/* For gpu mode and SHUNTBLAS_THRESHOLD, whose reason is given. */
struct decision decide_forced(struct router *router, const struct request *request,
                              enum reason reason);

/* For auto mode. A decision for a device, and no other, is added to the router's queued time. */
struct decision decide_automatically(struct router *router, const struct request *request);

#endif
