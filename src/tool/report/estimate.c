#include "tool/report/estimate.h"

#include "matrix/arguments.h"
#include "route/cpu_model.h"
#include "route/fleet_model.h"
#include "route/mode.h"
#include "tool/machine.h"

#include <math.h>

static const struct fleet_model *fleets[PRECISION_COUNT];

/* NULL without a CPU BLAS. */
static const struct cost_model *cpu_cost(enum precision precision)
{
    static bool is_asked[PRECISION_COUNT];
    static struct cpu_model *models[PRECISION_COUNT];
    struct cpu_library *const library = is_asked[precision] ? NULL : machine_cpu_blas();
    is_asked[precision] = true;
    if (library && (models[precision] = cpu_model_for(library, precision)) &&
        !models[precision]->record.cost.is_refined)
        cpu_model_refine(models[precision]);
    return models[precision] && models[precision]->record.probed_edge
               ? &models[precision]->record.cost
               : NULL;
}

static const struct fleet_model *fleet_cost(enum precision precision)
{
    if (!fleets[precision] &&
        !(fleets[precision] = fleet_model_for(precision, false))->is_refined) {
        fleet_model_confirm(precision, false, true);
        fleet_model_refine(precision);
    }
    return fleets[precision];
}

static bool make_call(const struct call_group *group, struct call *call)
{
    return group->reason != REASON_INVALID && call_of_shape(&group->shape, NULL, NULL, NULL, call);
}

double estimate_on_cpu(const struct call_group *group)
{
    if (group->estimated_calls > 0)
        return group->cpu_estimate / (double)group->estimated_calls * (double)group->calls;
    const struct cost_model *const cpu =
        make_call(group, &(struct call){0}) ? cpu_cost(group->shape.precision) : NULL;
    return cpu ? cost_seconds(cpu, &group->shape) * (double)group->calls : NAN;
}

bool estimate_applies(const struct call_group *group)
{
    /* For the other reasons, the call stays on the CPU whatever the device's speed. */
    const unsigned open_reasons = 1U << REASON_MODE | 1U << REASON_SLOWER | 1U << REASON_NOT_YET |
                                  1U << REASON_WARMING_UP | 1U << REASON_BUSY |
                                  1U << REASON_NO_DEVICE;
    return open_reasons >> group->reason & 1 && make_call(group, &(struct call){0}) &&
           !mode_finds_small(&group->shape);
}

double estimate_on_gpu(const struct call_group *group)
{
    struct call call;
    if (!estimate_applies(group) || !make_call(group, &call))
        return NAN;
    const struct fleet_model *const fleet = fleet_cost(call.precision);
    const struct cost_model *devices[MOST_DEVICES];
    if (fleet_model_devices(fleet, fleet->is_usable, devices) == 0)
        return NAN;
    const struct cost_model *const cpu = cpu_cost(call.precision);
    return (cpu ? lineup_fastest(&call, devices, cpu) : lineup_of_all(&call, devices)).seconds *
           (double)group->calls;
}

double estimate_start_up(void)
{
    double opening = 0;
    double building = 0;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
        opening = fmax(opening, fleets[precision] ? fleets[precision]->opening_seconds : 0);
        building += fleets[precision] ? fleets[precision]->building_seconds : 0;
    }
    return opening + building;
}
