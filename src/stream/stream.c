#include "stream/stream.h"

#include "base/arithmetic.h"
#include "base/undisturbed.h"
#include "cpu/execute.h"
#include "device/transfer.h"
#include "matrix/pieces.h"
#include "stream/shares.h"
#include "stream/steps.h"

#include <stddef.h>

/* Below this order, a triangle that does not fit is not worth cutting further. */
enum { SMALLEST_CUT_TRIANGLE = 16 };

/* One device's part of a call. */
struct share {
    struct region region;
    struct stream_job job;
    bool is_planned, has_thread;
    pthread_t thread;
    enum outcome outcome;
    int64_t merged_columns; /* over all downloads in order; everything else is untouched */
    int exceptions;         /* that its thread has raised */
};

struct rescue {
    const struct call *call;
    struct cpu_library *cpu;
    int64_t columns_done;
};

bool stream_takes(const struct device *device, const struct call *call)
{
    return device_has_products(device, call->precision) &&
           screen_admits(call, stream_flushes_subnormals(device, call->precision));
}

static void run_on_cpu(const struct work_shares *work, const struct call *call,
                       struct region region)
{
    if (!work->cpu || region_is_empty(&region))
        return;
    thread_state_allow_unhandled_signals();
    cpu_execute(work->cpu, call, region);
}

/* Follows the plan's downloads, whose order is safe for calls that work in place. */
static bool rescue_step(void *context, const struct step *step)
{
    struct rescue *const rescue = context;
    if (step->kind != STEP_DOWNLOAD)
        return true;
    struct region left = step->download.region;
    const int64_t done = smaller(rescue->columns_done, range_length(left.along[RIGHT]));
    rescue->columns_done -= done;
    if (step->download.last_column_first)
        left.along[RIGHT].end -= done;
    else
        left.along[RIGHT].begin += done;
    cpu_execute(rescue->cpu, rescue->call, left);
    return true;
}

static enum outcome run_pieces(const struct call *call, struct region region,
                               const struct work_shares *work)
{
    const struct pieces pieces = call_pieces(call, region);
    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; i < pieces.count; i++)
        outcome = outcome_worse(outcome, stream_run(&pieces.calls[i], work));
    return outcome;
}

/* A triangle too large for a device is two smaller ones and a gemm. */
static enum outcome run_halves(const struct call *call, const struct work_shares *work)
{
    const enum side side = call_structured_side(call);
    struct region halves[2] = {call_region(call), call_region(call)};
    halves[0].along[side].end = halves[1].along[side].begin = call_depth(call) / 2;
    const bool forwards = (call->factor[side].stored == LOWER) == (call->routine == TRSM);
    const enum outcome first = run_pieces(call, halves[!forwards], work);
    return outcome_worse(first, run_pieces(call, halves[forwards], work));
}

static enum outcome finish_share(const struct call *call, const struct share *share,
                                 const struct work_shares *work)
{
    if (share->outcome == OUTCOME_DONE)
        return OUTCOME_DONE;
    if (share->outcome == OUTCOME_SHORT_OF_MEMORY && share->merged_columns == 0 &&
        stream_has_lower_limits(&share->job))
        return run_pieces(call, share->region,
                          &(struct work_shares){1, {share->job.device}, {1}, work->cpu});
    if (share->merged_columns == 0) {
        run_on_cpu(work, call, share->region);
    } else if (work->cpu) {
        thread_state_allow_unhandled_signals();
        plan_walk(&share->job.plan, rescue_step,
                  &(struct rescue){call, work->cpu, share->merged_columns});
    }
    return share->outcome;
}

static void run_share(struct share *share)
{
    stream_job_begin(&share->job);
    stream_job_queue(&share->job, ALL_STEPS);
    share->outcome = device_end(share->job.device);
    share->merged_columns = device_merged_columns(share->job.device);
}

static void *run_share_on_thread(void *argument)
{
    struct share *const share = argument;
    run_share(share);
    share->exceptions = fetestexcept(REPORTED_EXCEPTIONS);
    return NULL;
}

/* The calling thread takes the CPU's part, or if that is empty the last device's. */
static void run_side_by_side(const struct call *call, const struct work_shares *work,
                             struct share *shares, struct region cpu_region)
{
    const int threads = work->count - (region_is_empty(&cpu_region) || !work->cpu);
    for (int i = 0; i < threads; i++)
        shares[i].has_thread =
            shares[i].is_planned && thread_start(run_share_on_thread, &shares[i], "shuntblas-share",
                                                 &shares[i].thread) == 0;
    run_on_cpu(work, call, cpu_region);
    for (int i = work->count; i-- > 0;) {
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
        else if (shares[i].is_planned)
            run_share(&shares[i]);
        if (shares[i].exceptions)
            feraiseexcept(shares[i].exceptions);
    }
}

enum outcome stream_run(const struct call *call, const struct work_shares *work)
{
    /* This recurses, and the caller's stack may be small, so there is no room for MOST_DEVICES. */
    struct share shares[larger(work->count, 1)];
    double given_out = 0;
    for (int i = 0; i < work->count; i++) {
        struct share *const share = &shares[i];
        *share =
            (struct share){.region = share_region(call, given_out, given_out + work->shares[i])};
        given_out += work->shares[i];
        if (region_is_empty(&share->region))
            continue;
        const struct shape shape = share_shape(call, &share->region);
        struct limits limits;
        const bool is_ready = stream_job_prepare(&share->job, work->devices[i], &shape, &limits);
        share->is_planned = is_ready && plan_make(&share->job.plan, call, share->region, &limits);
        if (is_ready && !share->is_planned && is_triangular(call->routine) &&
            shape.k > SMALLEST_CUT_TRIANGLE)
            return run_halves(call, work);
        share->outcome = OUTCOME_FAILED;
    }
    run_side_by_side(call, work, shares, share_region(call, given_out, 1));

    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; i < work->count; i++)
        outcome = outcome_worse(outcome, finish_share(call, &shares[i], work));
    return outcome;
}

enum outcome stream_run_alone(const struct call *call, struct device *device)
{
    return stream_run(call, &(struct work_shares){1, {device}, {1}, NULL});
}
