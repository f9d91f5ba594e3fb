/* A CPU BLAS is too irregular for any model to call every close race. So when a program keeps
   making a call that is one, its like is timed on both sides, once, and the result is cached. */
#ifndef SHUNTBLAS_ROUTE_RECHECK_H
#define SHUNTBLAS_ROUTE_RECHECK_H

#include "route/probe.h"
#include "route/start_up.h"

struct race {
    const struct call *call;
    struct subject cpu, device;
    uint64_t models; /* changes whenever either model does */
    double cpu_seconds, device_seconds;
};

/* Corrects the models' times, if the race is close and has come up often enough. Measuring is paid
   from `ledger`, and needs the machine to itself. Callers hold one lock. */
void recheck(struct race *race, struct ledger *ledger, bool is_alone);

#endif
