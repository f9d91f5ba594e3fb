/* Keeps calls on the CPU for a while when a device is far slower than its model, as when another
   program keeps it busy. */
#ifndef SHUNTBLAS_ROUTE_BACK_OFF_H
#define SHUNTBLAS_ROUTE_BACK_OFF_H

#include "base/clock.h"

/* Starts as zeros. */
struct back_off {
    double loss;       /* against the CPU, in seconds, since offloading last broke even */
    int overruns;      /* in that time */
    double worst;      /* factor by which one of those overran */
    double slowdown;   /* that is assumed during the pause */
    nanoseconds until; /* when the pause ends */
};

struct offloaded_call {
    double seconds, device_estimate, cpu_estimate;
    nanoseconds ended_at;
};

void back_off_note(struct back_off *back_off, const struct offloaded_call *call);

/* The factor to put on a device's estimates now. A call that wins even so need not pause. */
static inline double back_off_slowdown(const struct back_off *back_off, nanoseconds now)
{
    return now < back_off->until ? back_off->slowdown : 1;
}

#endif
