#include "tool/report/estimate.h"

#include "matrix/arguments.h"
#include "model/cpu_model.h"
#include "model/device_model.h"
#include "route/mode.h"
#include "tool/lapack_workload.h"
#include "tool/machine.h"

#include <math.h>

static struct device_model devices[PRECISION_COUNT];

static bool find_work(const struct call_group *group, struct work *work)
{
    const struct shape *const shape = &group->shape;
    if (group->reason == REASON_INVALID)
        return false;
    if (!is_lapack(shape->routine)) {
        struct call call;
        if (!call_of_shape(shape, NULL, NULL, NULL, &call))
            return false;
        *work = work_of_blas(&call);
        return true;
    }
    if (lapack_workload_objection(shape))
        return false;
    struct lapack_workload workload;
    lapack_workload_open(&workload, shape, NULL);
    const bool is_valid = work_of_lapack(&workload.call, work);
    lapack_workload_close(&workload);
    return is_valid;
}

double estimate_on_cpu(const struct call_group *group)
{
    static _Atomic(struct cpu_model *) models;
    if (group->estimated_calls > 0)
        return group->cpu_estimate / (double)group->estimated_calls * (double)group->calls;
    struct work work;
    struct cpu_library *const library = find_work(group, &work) ? machine_cpu_blas() : NULL;
    struct cpu_model *const cpu =
        library ? cpu_model_for(&models, library, group->shape.precision) : NULL;
    if (!cpu)
        return NAN;
    if (!cpu_model_is_timed(cpu))
        cpu_model_measure(cpu, library);
    const struct cpu_rates rates = cpu_model_rates(cpu);
    return cost_on_cpu(&work, &rates) * (double)group->calls;
}

bool estimate_applies(const struct call_group *group)
{
    return reason_leaves_room(group->reason) && find_work(group, &(struct work){0}) &&
           !mode_finds_small(&group->shape);
}

double estimate_on_gpu(const struct call_group *group)
{
    struct work work;
    if (!estimate_applies(group) || !find_work(group, &work))
        return NAN;
    struct device_model *const model = &devices[group->shape.precision];
    /* A stored model may date from before a GPU or its driver came, so the devices are asked. */
    if (!model->is_measured)
        *model = device_model_complete(topic_of(GEMM, group->shape.precision), GPUS_ONLY, false);
    return model->usable ? device_model_best_case(model, &work) * (double)group->calls : NAN;
}

double estimate_start_up(void)
{
    double seconds = 0;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        seconds = fmax(seconds, devices[precision].start_seconds);
    return seconds;
}
