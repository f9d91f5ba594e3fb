/* Counts and logs calls. */
#ifndef SHUNTBLAS_ROUTE_RECORD_H
#define SHUNTBLAS_ROUTE_RECORD_H

#include "base/clock.h"
#include "matrix/call.h"
#include "route/reason.h"

struct call_report {
    struct shape shape;
    enum reason reason;
    bool cpu_helped;
    nanoseconds start;                         /* on the thread's own clock: see record.c */
    nanoseconds cpu_estimate, device_estimate; /* 0 where there is none */
    bool has_built_in_rates;                   /* for the device's estimate */
};

/* Where the call ran, as the log spells it. */
static inline const char *report_side(const struct call_report *report)
{
    return !reason_is_for_device(report->reason) ? "cpu" : report->cpu_helped ? "both" : "gpu";
}

struct call_report record_begin(const struct shape *shape);

/* As soon as the call has ended. Leaves the thread's state as it was. */
void record_call(const struct call_report *report);

#endif
