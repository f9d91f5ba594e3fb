#include "route/forced.h"

#include "base/message.h"
#include "opencl/exit_guard.h"
#include "route/fleet.h"
#include "route/fleet_model.h"

struct decision decide_forced(const struct call *call, enum reason reason)
{
    static bool has_warned;
    const bool also_cpus = reason == REASON_FORCED;
    const struct fleet *const fleet = fleet_open();
    bool takes[MOST_DEVICES];
    struct decision decision = {.reason = fleet_takers(call, also_cpus, reason, takes)};
    if (fleet->count == 0 && also_cpus && !has_warned && !exit_guard_exiting()) {
        has_warned = true;
        warn("the mode is gpu, but %s; using the CPU", fleet->problem);
    }
    if (decision.reason != reason)
        return decision;

    /* Only several devices need a model, to divide the work. */
    const struct fleet_model *const model =
        fleet->count > 1 ? fleet_model_confirm(call->precision, also_cpus, true) : NULL;
    const struct cost_model *devices[MOST_DEVICES] = {0};
    if (model && fleet_model_devices(model, takes, devices) > 0) {
        decision.lineup = lineup_of_all(call, devices);
        return decision;
    }
    int first = 0;
    while (!takes[first])
        first++;
    decision.lineup.shares[first] = 1;
    return decision;
}
