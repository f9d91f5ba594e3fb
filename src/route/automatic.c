#include "route/automatic.h"

#include "base/log.h"
#include "base/node.h"
#include "route/cpu_model.h"
#include "route/fleet.h"
#include "route/fleet_model.h"
#include "route/start_up.h"

#include <math.h>

/* Rough models can be this far out: they flatter the CPU on thin shapes most of all. Between these
   ratios of device to CPU time, refining them may change the answer. */
#define CLOSE_FROM 0.4
#define CLOSE_UP_TO 8.0
/* Until they are refined, the device must promise this ratio. */
#define ROUGH_MARGIN 0.7

/* A process that has opened a device also takes longer to end. */
#define CLOSING_SECONDS 0.15

/* A program that has done less would notice even the reading of the cache. */
#define NEGLIGIBLE_FLOPS 2e8

static struct ledger ledger;
static struct warm_up warm_ups[PRECISION_COUNT];

struct question {
    const struct call *call;
    struct shape shape;
    const struct load *load;
    bool is_alone;   /* so that timings can be trusted, and kept */
    double crowding; /* how many times longer the CPU takes for the other calls in it */
    struct cpu_model *cpu;
    const struct fleet_model *fleet;
    bool takes[MOST_DEVICES];
};

static struct decision estimate(const struct question *question)
{
    const struct cost_model *const cpu = &question->cpu->record.cost;
    const struct cost_model *devices[MOST_DEVICES] = {0};
    const bool has_device = fleet_model_devices(question->fleet, question->takes, devices) > 0;
    struct decision decision = {.reason = REASON_FASTER,
                                .cpu_estimate = cost_seconds(cpu, &question->shape)};
    decision.lineup = lineup_fastest(question->call, devices, cpu);
    const bool is_rough =
        question->fleet->is_known && !(cpu->is_refined && question->fleet->is_refined);
    const double margin = is_rough && !decision.lineup.cpu_helps ? ROUGH_MARGIN : 1;
    if (decision.lineup.seconds >= margin * decision.cpu_estimate)
        decision.reason = has_device ? REASON_SLOWER : REASON_PRECISION;
    return decision;
}

/* Returns whether a model has changed. */
static bool refine_if_close(const struct question *question, const struct decision *decision,
                            bool is_warm)
{
    const double ratio = decision->lineup.seconds / decision->cpu_estimate;
    if (!question->is_alone || !question->fleet->is_known || ratio < CLOSE_FROM ||
        ratio > CLOSE_UP_TO)
        return false;
    /* The devices first: after a call, the CPU BLAS's threads spin for a while. */
    const bool for_fleet = is_warm && !question->fleet->is_refined &&
                           ledger_spend(&ledger, REFINEMENT_SECONDS * question->fleet->count);
    if (for_fleet)
        fleet_model_refine(question->shape.precision);
    const bool for_cpu =
        !question->cpu->record.cost.is_refined && ledger_spend(&ledger, REFINEMENT_SECONDS);
    if (for_cpu)
        cpu_model_refine(question->cpu);
    return for_cpu || for_fleet;
}

static double start_up_seconds(const struct fleet_model *fleet)
{
    bool is_opened = false;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        is_opened |= warm_ups[precision].phase != WARM_UP_NOT_STARTED;
    return (is_opened ? 0 : fleet->opening_seconds + CLOSING_SECONDS) + fleet->building_seconds +
           (fleet->is_known ? 0 : DEVICE_CALIBRATION_SECONDS);
}

/* For a call that the device would win before it is warm. Returns REASON_FASTER once it is. */
static enum reason warm_up(const struct question *question, const struct decision *decision,
                           double weight)
{
    const enum precision precision = question->shape.precision;
    const enum start_up_action action =
        start_up_decide(&ledger, &warm_ups[precision], start_up_seconds(question->fleet),
                        weight * decision->cpu_estimate, weight * decision->lineup.seconds);
    if (action == START_IN_BACKGROUND || action == SWITCH_NOW)
        log_line(LOG_DEBUG, "%s %cgemm and its kin after %.3f s of large calls",
                 action == SWITCH_NOW ? "switching" : "warming up for", precision_letter(precision),
                 ledger.alone);
    if (action == START_IN_BACKGROUND)
        fleet_warm_up_in_background(precision);
    if (action == SWITCH_NOW)
        fleet_model_confirm(precision, false, question->is_alone);
    return action == SWITCH_NOW    ? REASON_FASTER
           : action == STAY_ON_CPU ? REASON_NOT_YET
                                   : REASON_WARMING_UP;
}

/* Other callers slow both sides: they queue for the devices, and compete for the cores. */
static bool is_too_busy(const struct question *question, const struct decision *decision)
{
    return (decision->lineup.cpu_helps && question->load->cpu_calls > 0) ||
           question->load->device_seconds + decision->lineup.seconds >=
               question->crowding * decision->cpu_estimate;
}

static double crowding(const struct cpu_model *cpu, int calls)
{
    return fmax(calls * fmin((double)cpu->threads / cpu->cores, 1), 1);
}

/* Spares the calls that would feel it most the rest of the deciding. */
static bool is_over_too_soon(const struct fleet_model *fleet, double cpu_seconds)
{
    double latency = INFINITY;
    for (int i = 0; i < fleet->count; i++)
        latency = fleet->is_usable[i] ? fmin(latency, fleet->devices[i].latency) : latency;
    return isfinite(latency) && cpu_seconds < latency / 2;
}

/* A probe holds up every caller, so work counts by its `weight` in the program's time. */
static bool note_work(struct question *question, double weight)
{
    const struct cpu_record *const record = &question->cpu->record;
    const double rate_before = record->cost.flops_per_second;
    cpu_model_note_work(question->cpu, weight * (double)shape_multiply_adds(&question->shape),
                        question->crowding, question->is_alone);
    /* Small probes understate the rate, and so overstated the time so far. */
    if (rate_before > 0)
        ledger.alone *= rate_before / record->cost.flops_per_second;
    return record->probed_edge > 0;
}

struct decision decide_automatically(const struct call *call, struct cpu_library *library,
                                     const struct load *load)
{
    static double flops_so_far;
    const struct shape shape = call_shape(call);
    if ((flops_so_far += shape_flops(&shape)) < NEGLIGIBLE_FLOPS)
        return (struct decision){.reason = REASON_NOT_YET};

    const int others = load->cpu_calls + load->device_calls;
    struct question question = {.call = call,
                                .shape = shape,
                                .load = load,
                                .is_alone = others == 0,
                                .cpu = cpu_model_for(library, call->precision)};
    if (!question.cpu)
        return (struct decision){.reason = REASON_NOT_YET};
    question.crowding = crowding(question.cpu, load->cpu_calls + 1);
    /* Calls that run side by side, on cores of their own, add less to the program's time. */
    const double weight = crowding(question.cpu, others + 1) / (others + 1);
    if (!note_work(&question, weight))
        return (struct decision){.reason = REASON_NOT_YET};
    question.fleet = fleet_model_for(call->precision, false);
    for (int i = 0; i < MOST_DEVICES; i++)
        question.takes[i] = true;

    struct decision decision = {.cpu_estimate = cost_seconds(&question.cpu->record.cost, &shape)};
    ledger.alone += weight * decision.cpu_estimate;
    if (question.cpu->record.cost.is_refined &&
        is_over_too_soon(question.fleet, decision.cpu_estimate))
        return (struct decision){.reason = REASON_SLOWER, .cpu_estimate = decision.cpu_estimate};
    if (warm_ups[call->precision].phase != WARM_UP_DONE) {
        decision = estimate(&question);
        if (refine_if_close(&question, &decision, false))
            decision = estimate(&question);
        if (decision.reason == REASON_FASTER)
            decision.reason = warm_up(&question, &decision, weight);
        if (decision.reason != REASON_FASTER)
            return decision;
    }

    decision.reason = fleet_takers(call, false, REASON_FASTER, question.takes);
    if (decision.reason != REASON_FASTER)
        return decision;
    decision = estimate(&question);
    if (refine_if_close(&question, &decision, true))
        decision = estimate(&question);
    if (decision.reason == REASON_FASTER && is_too_busy(&question, &decision))
        decision.reason = REASON_BUSY;
    if (decision.reason == REASON_FASTER)
        ledger.saved += weight * (decision.cpu_estimate - decision.lineup.seconds);
    return decision;
}

void automatic_prepare(struct cpu_library *library, enum precision precision)
{
    if (!fleet_model_confirm(precision, false, true)->is_refined)
        fleet_model_refine(precision);
    struct cpu_model *const cpu = cpu_model_for(library, precision);
    if (cpu && !cpu->record.cost.is_refined)
        cpu_model_refine(cpu);
    warm_ups[precision].phase = WARM_UP_DONE;
}
