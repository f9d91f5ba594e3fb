/* Runs a call on the devices that a decision names. */
#include "base/log.h"
#include "lapack/routine.h"
#include "route/router.h"
#include "route/summary.h"
#include "stream/stream.h"

#include <math.h>

static enum reason run(const struct request *request, const struct work_shares *shares,
                       enum reason if_done)
{
    const struct lapack_call *const lapack = request->lapack;
    if (lapack && !lapack->routine->prepare(shares->devices[0], lapack->precision))
        return REASON_PRECISION;
    const enum outcome outcome = lapack ? lapack->routine->run(shares->devices[0], lapack)
                                        : stream_run(request->blas, shares);
    if (outcome == OUTCOME_SHORT_OF_MEMORY && lapack)
        return REASON_MEMORY;
    return outcome == OUTCOME_DONE       ? if_done
           : outcome == OUTCOME_DECLINED ? REASON_OPERANDS
                                         : REASON_DEVICE_FAILED;
}

static void leave_queue(struct router *router, const struct decision *decision, double seconds)
{
    const struct offloaded_call call = {seconds, decision->split.seconds, decision->cpu_estimate,
                                        clock_now()};
    pthread_mutex_lock(&router->lock);
    router->queued_seconds = fmax(router->queued_seconds - call.device_estimate, 0);
    if (seconds > 0)
        back_off_note(&router->back_off, &call);
    const nanoseconds pause = router->back_off.until - call.ended_at;
    pthread_mutex_unlock(&router->lock);
    if (pause > 0)
        log_line(LOG_DEBUG, "the device is slower than its model; using the CPU for %.1f s",
                 (double)pause / (double)SECOND);
}

enum reason offload(struct router *router, const struct request *request,
                    const struct decision *decision)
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
    const enum reason reason = run(request, &shares, decision->reason);
    const double seconds = seconds_since(start);
    for (int i = 0; i < shares.count; i++)
        if ((request->blas || reason_is_for_device(reason)) &&
            device_jobs_done(shares.devices[i]) != jobs_before[i])
            summary_add_device_call(device_index(shares.devices[i]),
                                    device_traits(shares.devices[i])->identity.name);
    device_set_unlock();
    /* The time of a call that went wrong says nothing about the device's speed. */
    if (decision->reason == REASON_FASTER)
        leave_queue(router, decision, reason == REASON_FASTER ? seconds : 0);
    return reason;
}
