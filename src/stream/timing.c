#include "stream/timing.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/statistics.h"
#include "stream/steps.h"

enum { MOST_REPEATS = 15 };

double time_steps(struct device *device, const struct call *call, enum step_kind kind, int repeats)
{
    const struct shape shape = call_shape(call);
    struct stream_job job;
    struct limits limits;
    if (!stream_job_prepare(&job, device, &shape, &limits))
        return 0;
    limits.kernel.panels = 1;
    limits.kernel.head_start_quarters = 0;
    limits.kernel.panel_most_mib = limits.largest_buffer / MIB + 1;
    if (!plan_make(&job.plan, call, call_region(call), &limits))
        return 0;

    stream_job_begin(&job);
    stream_job_queue(&job, ALL_STEPS);
    device_wait(device);
    double seconds[MOST_REPEATS];
    repeats = (int)clamp(repeats, 1, MOST_REPEATS);
    for (int i = 0; i < repeats; i++) {
        const nanoseconds start = clock_now();
        stream_job_queue(&job, 1U << kind);
        device_wait(device);
        seconds[i] = seconds_since(start);
    }
    return device_end(device) == OUTCOME_DONE ? median(seconds, repeats) : 0;
}
