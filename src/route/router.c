#include "route/router.h"

#include "stream/stream.h"

#include <string.h>

const struct device_model *router_model(struct router *router, enum precision precision)
{
    struct known_devices *const known = &router->known[GPUS_ONLY];
    if (!known->is_loaded[precision])
        known->models[precision] = device_model_load(precision);
    known->is_loaded[precision] = true;
    return &known->models[precision];
}

void router_make_ready(struct router *router, int topic, enum device_scope scope,
                       bool measures_anew)
{
    struct known_devices *const known = &router->known[scope];
    pthread_mutex_lock(&router->lock);
    const bool is_ready = known->topics[topic] == TOPIC_READY;
    pthread_mutex_unlock(&router->lock);
    if (is_ready && !measures_anew)
        return;
    /* What the server has done is only looked up here. It leaves work to do if it sees other
       settings or another cache than this process. */
    if (scope == GPUS_ONLY)
        device_set_await_warm_up(topic);
    const struct device_model model = device_model_complete(topic, scope, measures_anew);
    pthread_mutex_lock(&router->lock);
    known->models[topic_precision(topic)] = model;
    known->is_loaded[topic_precision(topic)] = true;
    known->topics[topic] = TOPIC_READY;
    pthread_mutex_unlock(&router->lock);
}

device_mask router_takers(const struct request *request, enum device_scope scope,
                          enum reason *why_not)
{
    const struct device_set *const set = device_set_open();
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

void router_forget_server(struct router *router)
{
    pthread_mutex_init(&router->lock, NULL);
    router->queued_seconds = 0;
    memset(router->known, 0, sizeof router->known);
    device_set_forget();
}
