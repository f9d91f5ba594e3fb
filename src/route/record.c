#include "route/record.h"

#include "base/counters.h"
#include "base/log.h"
#include "base/undisturbed.h"
#include "route/fleet.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *const reason_names[REASON_COUNT + 1] = {
    "forced",   "faster",  "threshold",  "small",         "invalid",   "mode",
    "slower",   "not-yet", "warming-up", "busy",          "no-device", "precision",
    "rounding", "library", "operands",   "device-failed", NULL};

/* Whole numbers, so that the program's locale cannot turn the point into a comma. */
#define SECONDS_FORMAT "%" PRId64 ".%06" PRId64
#define SECONDS_OF(time) (time) / SECOND, (time) % SECOND / MICROSECOND

static struct tally {
    _Atomic int64_t calls[REASON_COUNT];
    _Atomic nanoseconds device_time, cpu_time;
} tallies[PRECISION_COUNT][ROUTINE_COUNT];

static atomic_bool has_tallies;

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
             precision_letter(shape->precision), routine_names[shape->routine], shape->m, shape->n,
             shape->k, report_side(report), reason_names[report->reason], SECONDS_OF(time),
             estimate);
}

void record_call(const struct call_report *report)
{
    const bool on_device = reason_is_for_device(report->reason);
    counter_add(on_device                           ? SHUNTBLAS_DEVICE_CALLS
                : report->reason >= REASON_OPERANDS ? SHUNTBLAS_RESCUED_CALLS
                                                    : SHUNTBLAS_CPU_CALLS,
                1);
    if (!log_wants(LOG_SUMMARY))
        return;
    const nanoseconds time = clock_now() - report->start;
    struct tally *const tally = &tallies[report->shape.precision][report->shape.routine];
    tally->calls[report->reason]++;
    *(on_device ? &tally->device_time : &tally->cpu_time) += time;
    has_tallies = true;
    if (log_wants(LOG_CALLS)) {
        const struct thread_state state = thread_state_save();
        log_call(report, time);
        thread_state_restore(&state);
    }
}

void record_forget(void)
{
    memset(tallies, 0, sizeof tallies);
}

static void summarise(enum precision precision, enum routine routine)
{
    const struct tally *const tally = &tallies[precision][routine];
    int64_t device_calls = 0;
    int64_t cpu_calls = 0;
    char reasons[REASON_COUNT * 40] = "";
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        const int64_t calls = tally->calls[reason];
        if (calls > 0 && !reason_is_for_device(reason))
            snprintf(reasons + strlen(reasons), sizeof reasons - strlen(reasons), "%s%s %" PRId64,
                     cpu_calls ? ", " : " (", reason_names[reason], calls);
        *(reason_is_for_device(reason) ? &device_calls : &cpu_calls) += calls;
    }
    if (device_calls + cpu_calls > 0)
        log_line(LOG_SUMMARY,
                 "%c%s: gpu %" PRId64 " calls " SECONDS_FORMAT " s, cpu %" PRId64
                 " calls " SECONDS_FORMAT " s%s%s",
                 precision_letter(precision), routine_names[routine], device_calls,
                 SECONDS_OF(tally->device_time), cpu_calls, SECONDS_OF(tally->cpu_time), reasons,
                 cpu_calls ? ")" : "");
}

/* A destructor runs after the program's exit handlers, so their calls are counted too. */
__attribute__((destructor)) static void print_summary(void)
{
    if (!has_tallies)
        return;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++)
            summarise(precision, routine);
    const struct fleet *const fleet = fleet_if_open();
    for (int i = 0; fleet && i < fleet->count; i++) {
        const struct listed_device *const listed = fleet->devices[i]->listed;
        if (fleet->calls[i] > 0)
            log_line(LOG_SUMMARY, "device %d (%s): %" PRId64 " calls", listed->index,
                     listed->traits.identity.name, (int64_t)fleet->calls[i]);
    }
}
