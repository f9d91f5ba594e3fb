/* Counts and logs calls, and prints the summary at exit. */
#ifndef SHUNTBLAS_ROUTE_RECORD_H
#define SHUNTBLAS_ROUTE_RECORD_H

#include "base/clock.h"
#include "matrix/call.h"
#include "route/reason.h"

struct call_report {
    struct shape shape;
    enum reason reason;
    bool cpu_helped;
    nanoseconds start, cpu_estimate; /* the estimate is 0 if there is none */
};

/* Where the call ran, as the log spells it. */
static inline const char *report_side(const struct call_report *report)
{
    return !reason_is_for_device(report->reason) ? "cpu" : report->cpu_helped ? "both" : "gpu";
}

/* As soon as the call has ended. Leaves the thread's state as it was. */
void record_call(const struct call_report *report);

/* For the child of a fork, whose summary is of its own calls. */
void record_forget(void);

#endif
