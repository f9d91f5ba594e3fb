/* Routing when the user has said where a call goes: gpu mode, and SHUNTBLAS_THRESHOLD. */
#ifndef SHUNTBLAS_ROUTE_FORCED_H
#define SHUNTBLAS_ROUTE_FORCED_H

#include "route/decision.h"

/* Callers hold one lock. Only REASON_FORCED may use CPU devices, and warns if there is no device.
 */
struct decision decide_forced(const struct call *call, enum reason reason);

#endif
