/* Decides where a large, valid call goes. That may mean waiting for a server. */
#include "base/log.h"
#include "base/message.h"
#include "model/warm_up.h"
#include "route/router.h"
#include "stream/stream.h"

/* A program that has done less would notice even the reading of the cache. */
#define NEGLIGIBLE_FLOPS 2e8

static int topic_of_request(const struct request *request)
{
    return topic_of(request->work.shape.routine, request->work.shape.precision);
}

/* Waits for the list of devices, and returns those that can take the call. If there are none, it
   sets `why_not`. */
static device_mask find_takers(struct router *router, const struct request *request,
                               enum device_scope scope, enum reason *why_not)
{
    const struct device_set *const set = device_set_open();
    /* Having no device is normal in auto mode, but having no server is not. */
    if (set->count == 0 && (scope == ANY_DEVICE || !set->has_answer) &&
        !atomic_exchange(&router->has_warned, true))
        warn("%s%s; using the CPU", scope == ANY_DEVICE ? "the mode is gpu, but " : "",
             set->problem);
    device_mask takers = 0;
    bool has_device = false;
    for (int i = 0; i < set->count; i++) {
        const struct device *const device = set->devices[i];
        if (!device_is_in_scope(device, scope) || !device_is_in_use(device))
            continue;
        has_device = true;
        if (request->blas ? stream_takes(device, request->blas)
                          : device_has_precision(device, request->work.shape.precision))
            takers |= 1U << i;
    }
    if (!takers)
        *why_not = has_device ? REASON_PRECISION : REASON_NO_DEVICE;
    return takers;
}

struct decision decide_forced(struct router *router, const struct request *request,
                              enum reason reason)
{
    const enum device_scope scope = reason == REASON_FORCED ? ANY_DEVICE : GPUS_ONLY;
    struct decision decision = {.reason = reason};
    const device_mask takers = find_takers(router, request, scope, &decision.reason);
    if (!takers)
        return decision;
    decision.split.shares[__builtin_ctz(takers)] = 1;
    if (__builtin_popcount(takers) == 1)
        return decision;

    /* Only several devices need a model, to divide the work. */
    router_make_ready(router, topic_of_request(request), scope, false);
    pthread_mutex_lock(&router->lock);
    const struct device_model *const model =
        &router->known[scope].models[request->work.shape.precision];
    if (takers & model->usable)
        decision.split = split_among_all(&request->work, model->rates, takers & model->usable);
    pthread_mutex_unlock(&router->lock);
    return decision;
}

/* Under the lock: compares the CPU with those of `devices` that have rates. */
static void compare(const struct device_model *model, device_mask devices, const struct work *work,
                    struct decision *decision)
{
    if (!(devices & model->usable)) {
        decision->reason = model->has_device ? REASON_PRECISION : REASON_NO_DEVICE;
        return;
    }
    /* A share that rests on a guess could leave the device waiting for the CPU. */
    const struct cpu_rates cpu = cpu_model_rates(decision->cpu);
    decision->split = split_fastest(work, model->rates, devices & model->usable,
                                    cpu_model_is_timed(decision->cpu) ? &cpu : NULL);
    decision->reason =
        split_wins(&decision->split, decision->cpu_estimate) ? REASON_FASTER : REASON_SLOWER;
}

/* Returns whether the topic is ready. If not, the decision has its reason. */
static bool start_topic(struct router *router, const struct request *request,
                        struct decision *decision)
{
    const int topic = topic_of_request(request);
    /* A standing server answers at once, and may be warm already whatever the cache says. */
    if (device_set_origin() == SERVER_STANDING && !device_set_is_warm(topic))
        device_set_warm_up(topic);
    struct opportunity call = {.topic = topic,
                               .cpu_seconds = decision->cpu_estimate,
                               .origin = device_set_origin(),
                               .is_warm = device_set_is_warm(topic),
                               .is_crowded = cpu_model_fills_cores(decision->cpu)};
    pthread_mutex_lock(&router->lock);
    enum topic_state *const state = &router->known[GPUS_ONLY].topics[topic];
    const enum topic_state state_before = *state;
    enum start_up_action action = STAY_ON_CPU;
    if (state_before != TOPIC_READY) {
        call.model = router_model(router, request->work.shape.precision);
        compare(call.model, ~0U, &request->work, decision);
        call.device_seconds = decision->split.seconds;
        if (decision->reason == REASON_FASTER || decision->reason == REASON_NO_DEVICE)
            action = start_up_decide(&router->start_up, &call);
    }
    /* A topic that an earlier run put off is not put off again, as that run may have ended with no
       destructors. */
    const bool is_known =
        action != STAY_ON_CPU && state_before == TOPIC_UNUSED && model_note_topic(topic);
    const bool asks = state_before < TOPIC_ASKED && (action > WARM_UP_AT_EXIT || is_known);
    if (state_before < TOPIC_ASKED && action != STAY_ON_CPU)
        *state = asks ? TOPIC_ASKED : TOPIC_PUT_OFF;
    if (*state == TOPIC_PUT_OFF)
        router->has_put_off = true;
    pthread_mutex_unlock(&router->lock);

    if (decision->reason == REASON_FASTER)
        decision->reason = action == STAY_ON_CPU ? REASON_NOT_YET : REASON_WARMING_UP;
    if (asks) {
        log_line(LOG_DEBUG, "warming up for %c%s", precision_letter(request->work.shape.precision),
                 routine_name(request->work.shape.routine, request->work.shape.precision));
        device_set_warm_up(topic);
    }
    if (action == SWITCH_NOW)
        router_make_ready(router, topic, GPUS_ONLY, false);
    return action == SWITCH_NOW || state_before == TOPIC_READY;
}

static bool is_negligible_so_far(struct router *router, const struct request *request)
{
    pthread_mutex_lock(&router->lock);
    const double flops = router->flops_so_far += request->work.cpu_flops;
    const bool is_ready = router->known[GPUS_ONLY].topics[topic_of_request(request)] == TOPIC_READY;
    pthread_mutex_unlock(&router->lock);
    return flops < NEGLIGIBLE_FLOPS && !is_ready && device_set_origin() != SERVER_STANDING;
}

struct decision decide_automatically(struct router *router, const struct request *request)
{
    const struct work *const work = &request->work;
    struct decision decision = {.reason = REASON_NOT_YET};
    if (is_negligible_so_far(router, request))
        return decision;
    decision.cpu = cpu_model_for(&router->cpu_models, request->library, work->shape.precision);
    if (!decision.cpu)
        return decision;
    const struct cpu_rates cpu = cpu_model_rates(decision.cpu);
    decision.cpu_estimate = cost_on_cpu(work, &cpu);
    if (!start_topic(router, request, &decision))
        return decision;
    const device_mask takers = find_takers(router, request, GPUS_ONLY, &decision.reason);
    if (!takers)
        return decision;

    pthread_mutex_lock(&router->lock);
    compare(router_model(router, work->shape.precision), takers, work, &decision);
    const double slowdown = back_off_slowdown(&router->back_off, clock_now());
    if (decision.reason == REASON_FASTER &&
        slowdown * (router->queued_seconds + decision.split.seconds) >= decision.cpu_estimate)
        decision.reason = REASON_BUSY;
    if (decision.reason == REASON_FASTER) {
        router->queued_seconds += decision.split.seconds;
        router->start_up.elapsed += decision.split.seconds;
    }
    pthread_mutex_unlock(&router->lock);
    return decision;
}
