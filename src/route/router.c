#include "route/router.h"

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

void router_warm_up_for_next_run(struct router *router)
{
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        pthread_mutex_lock(&router->lock);
        const bool is_put_off = router->known[GPUS_ONLY].topics[topic] == TOPIC_PUT_OFF;
        pthread_mutex_unlock(&router->lock);
        if (is_put_off)
            device_set_warm_up_after_exit(topic);
    }
}

void router_forget_server(struct router *router)
{
    pthread_mutex_init(&router->lock, NULL);
    router->queued_seconds = 0;
    memset(router->known, 0, sizeof router->known);
    device_set_forget();
}
