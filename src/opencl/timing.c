#include "opencl/timing.h"

#include "base/arithmetic.h"
#include "base/statistics.h"

enum { MOST_REPEATS = 15 };

static bool run_plan(struct executor *executor)
{
    executor->start(executor);
    return executor->finish(executor).outcome == OUTCOME_DONE;
}

double time_steps(struct device *device, const struct call *call, enum step_kind kind, int repeats)
{
    struct executor *const executor = &device->executor;
    const struct shape shape = call_shape(call);
    struct limits limits;
    if (executor->prepare(executor, &shape, &limits) != OUTCOME_DONE)
        return 0;
    limits.kernel.panels = 1;
    limits.kernel.head_start_quarters = 0;
    limits.kernel.panel_most_mib = limits.largest_buffer / MIB + 1;
    if (!plan_make(&executor->plan, call, call_region(call), &limits) || !run_plan(executor))
        return 0;

    double seconds[MOST_REPEATS];
    repeats = (int)clamp(repeats, 1, MOST_REPEATS);
    bool ran = true;
    device->skipped_kinds = ~(1U << kind);
    for (int i = 0; i < repeats && ran; i++) {
        const nanoseconds start = clock_now();
        ran = run_plan(executor);
        seconds[i] = seconds_since(start);
    }
    device->skipped_kinds = 0;
    return ran ? median(seconds, repeats) : 0;
}
