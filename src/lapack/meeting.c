#include "lapack/meeting.h"

#include "base/log.h"

#include <stdatomic.h>

enum { MOST_ARGUMENTS = 48, STEPS_ARGUMENTS = 4 };

/* A bit for each device on which a meeting has timed out. */
static _Atomic uint64_t forbidden;

static uint64_t bit_of(const struct device *device)
{
    return UINT64_C(1) << device_index(device) % 64;
}

void meeting_forbid(const struct device *device)
{
    atomic_fetch_or(&forbidden, bit_of(device));
    log_line(LOG_DEBUG, "work-groups did not meet on device %d; launching each step on its own",
             device_index(device));
}

static bool is_forbidden(const struct device *device)
{
    return atomic_load(&forbidden) & bit_of(device);
}

enum outcome meeting_check(struct device *device, enum precision precision, check_function *check)
{
    const bool was_forbidden = is_forbidden(device);
    const enum outcome outcome = check(device, precision);
    const bool has_timed_out = !was_forbidden && is_forbidden(device);
    return outcome == OUTCOME_DECLINED && has_timed_out ? check(device, precision) : outcome;
}

int64_t meeting_most_groups(const struct job *job)
{
    const bool may_meet = job->choice.meeting == MEETING_YES && !is_forbidden(job->device);
    return may_meet ? device_traits(job->device)->identity.compute_units : 1;
}

struct kernel_argument meeting_status(struct job *job)
{
    job->is_checked = false;
    return writes(job->status);
}

void meeting_launch(struct job *job, const struct module *module, enum precision precision,
                    const char *kernel, int64_t groups, int64_t steps,
                    const struct kernel_argument *arguments)
{
    struct kernel_argument all[MOST_ARGUMENTS + STEPS_ARGUMENTS + 1] = {0};
    int count = 0;
    for (; arguments[count].kind != ARGUMENT_END; count++)
        all[count] = arguments[count];
    const struct kernel_launch launch = {
        module, precision, kernel, {groups, 1}, {job->choice.group, 1}};
    const int64_t at_once = groups <= meeting_most_groups(job) ? steps : 1;
    for (int64_t step = 0; step < steps && device_is_going(job->device); step += at_once) {
        all[count] = meeting_status(job);
        all[count + 1] = int_argument(job->arrivals);
        all[count + 2] = int_argument(step);
        all[count + 3] = int_argument(step + at_once);
        device_launch(job->device, launch, all);
        job->arrivals += groups > 1 ? groups * (at_once - 1) : 0;
    }
}

void meeting_launch_posting(struct job *job, const struct module *module, enum precision precision,
                            const char *kernel, int64_t groups, int64_t steps,
                            const struct kernel_argument *arguments)
{
    const int64_t arrivals = job->arrivals;
    meeting_launch(job, module, precision, kernel, groups, steps, arguments);
    job->arrivals = arrivals;
}
