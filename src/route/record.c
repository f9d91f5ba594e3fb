#include "route/record.h"

#include "base/counters.h"
#include "base/log.h"
#include "base/undisturbed.h"
#include "route/summary.h"

#include <stdio.h>

const char *const reason_names[REASON_COUNT + 1] = {
    "forced",   "faster",  "threshold",  "small",    "invalid",       "mode",
    "slower",   "not-yet", "warming-up", "busy",     "no-device",     "precision",
    "rounding", "library", "memory",     "operands", "device-failed", NULL};

/* A forwarded LAPACK routine may call back in. Each thread's clock is set back by the time of every
   call that it records, so the outer call is left with only its own time. */
static _Thread_local nanoseconds recorded_time;

struct call_report record_begin(const struct shape *shape)
{
    return (struct call_report){.shape = *shape,
                                .start = summary_is_wanted() ? clock_now() - recorded_time : 0};
}

static void log_call(const struct call_report *report, nanoseconds time)
{
    const struct shape *const shape = &report->shape;
    char estimate[48] = "";
    if (report->cpu_estimate > 0)
        snprintf(estimate, sizeof estimate, " cpu_estimate=" SECONDS_FORMAT,
                 SECONDS_OF(report->cpu_estimate));
    log_line(LOG_CALLS,
             "call %c%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64
             " side=%s reason=%s seconds=" SECONDS_FORMAT "%s",
             precision_letter(shape->precision), routine_name(shape->routine, shape->precision),
             shape->m, shape->n, shape->k, report_side(report),
             reason_names[summary_reason(report->reason)], SECONDS_OF(time), estimate);
}

void record_call(const struct call_report *report)
{
    const bool on_device = reason_is_for_device(report->reason);
    counter_add(on_device                           ? SHUNTBLAS_DEVICE_CALLS
                : report->reason >= REASON_OPERANDS ? SHUNTBLAS_RESCUED_CALLS
                                                    : SHUNTBLAS_CPU_CALLS,
                1);
    if (!summary_is_wanted())
        return;
    const nanoseconds time = clock_now() - recorded_time - report->start;
    recorded_time += time;
    summary_add_call(report, time);
    if (log_wants(LOG_CALLS)) {
        const struct thread_state state = thread_state_save();
        log_call(report, time);
        thread_state_restore(&state);
    }
}
