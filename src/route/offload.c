/* Runs a call on the devices that a decision names. */
#include "base/log.h"
#include "lapack/routine.h"
#include "route/router.h"
#include "route/summary.h"
#include "stream/stream.h"

#include <math.h>

static enum reason reason_after(enum outcome outcome, enum reason if_done)
{
    return outcome == OUTCOME_DONE       ? if_done
           : outcome == OUTCOME_DECLINED ? REASON_OPERANDS
                                         : REASON_DEVICE_FAILED;
}

static bool run_lapack(struct lapack_call call, struct device *device, enum reason *reason)
{
    if (!call.routine->prepare(device, call.precision)) {
        *reason = REASON_PRECISION;
        return false;
    }
    enum outcome setback = OUTCOME_DONE;
    call.setback = &setback;
    const enum outcome outcome = call.routine->run(device, &call);
    *reason = outcome == OUTCOME_SHORT_OF_MEMORY
                  ? REASON_MEMORY
                  : reason_after(outcome_worse(outcome, setback), *reason);
    return outcome == OUTCOME_DONE;
}

static void leave_queue(struct router *router, const struct decision *decision, double seconds)
{
    const struct offloaded_call call = {seconds, decision->split.seconds, decision->cpu_estimate,
                                        clock_now()};
    pthread_mutex_lock(&router->lock);
    const nanoseconds until_before = router->back_off.until;
    router->queued_seconds = fmax(router->queued_seconds - call.device_estimate, 0);
    if (seconds > 0)
        back_off_note(&router->back_off, &call);
    const nanoseconds pause =
        router->back_off.until == until_before ? 0 : router->back_off.until - call.ended_at;
    pthread_mutex_unlock(&router->lock);
    if (pause > 0)
        log_line(LOG_DEBUG, "the device is slower than its model; backing off for %.1f s",
                 to_seconds(pause));
}

bool offload(struct router *router, const struct request *request, struct decision *decision)
{
    const struct device_set *const set = device_set_open();
    struct work_shares shares = {.cpu = request->library};
    int64_t jobs_before[MOST_DEVICES];
    device_set_lock();
    for (int i = 0; i < set->count; i++) {
        if (decision->split.shares[i] > 0) {
            jobs_before[shares.count] = device_jobs_done(set->devices[i]);
            shares.devices[shares.count] = set->devices[i];
            shares.shares[shares.count++] = decision->split.shares[i];
        }
    }
    const nanoseconds start = clock_now();
    enum reason reason = decision->reason;
    const bool is_finished =
        request->blas || run_lapack(*request->lapack, shares.devices[0], &reason);
    if (request->blas)
        reason = reason_after(stream_run(request->blas, &shares), reason);
    const double seconds = seconds_since(start);
    for (int i = 0; i < shares.count; i++)
        if (is_finished && device_jobs_done(shares.devices[i]) != jobs_before[i])
            summary_add_device_call(device_index(shares.devices[i]),
                                    device_traits(shares.devices[i])->identity.name);
    device_set_unlock();
    /* The time of a call that went wrong says nothing about the device's speed. */
    if (decision->reason == REASON_FASTER)
        leave_queue(router, decision, reason == REASON_FASTER ? seconds : 0);
    decision->reason = reason;
    return is_finished;
}
