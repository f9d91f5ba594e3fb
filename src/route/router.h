/* The router's state, and what its parts tell each other. */
#ifndef SHUNTBLAS_ROUTE_ROUTER_H
#define SHUNTBLAS_ROUTE_ROUTER_H

#include "model/cpu_model.h"
#include "route/back_off.h"
#include "route/reason.h"
#include "route/start_up.h"

#include <pthread.h>
#include <stdatomic.h>

struct router {
    _Atomic(struct cpu_model *) cpu_models;
    atomic_uint events; /* counts the starts and ends of large calls, to tell which ran alone */
    atomic_bool has_warned, has_put_off;

    /* The lock guards the rest. It is never held across a call to the server, the loader or a CPU
       library. */
    pthread_mutex_t lock;
    double flops_so_far;
    struct start_up start_up;
    struct back_off back_off;
    double queued_seconds; /* of the calls that are on the devices or wait for them */
    struct known_devices {
        bool is_loaded[PRECISION_COUNT];
        struct device_model models[PRECISION_COUNT];
        enum topic_state {
            TOPIC_UNUSED,
            TOPIC_PUT_OFF,
            TOPIC_ASKED,
            TOPIC_READY
        } topics[TOPIC_COUNT];
    } known[ANY_DEVICE + 1]; /* by scope */
};

/* A valid call, of level 3 or of LAPACK. */
struct request {
    const struct call *blas;
    const struct lapack_call *lapack;
    struct cpu_library *library;
    struct work work;
};

struct decision {
    enum reason reason;
    struct split split;    /* if the reason is for a device */
    struct cpu_model *cpu; /* NULL if it was not asked */
    double cpu_estimate;
};

/* Under the lock: the model for auto mode, which is read from the cache on first need. */
const struct device_model *router_model(struct router *router, enum precision precision);

/* Waits until a topic is ready on the devices in a scope, and their model is confirmed. */
void router_make_ready(struct router *router, int topic, enum device_scope scope,
                       bool measures_anew);

/* At exit: asks for the warm-ups that were put off, which the server finishes afterwards. */
void router_warm_up_for_next_run(struct router *router);

/* For the child of a fork. */
void router_forget_server(struct router *router);

/* Decides for gpu mode or SHUNTBLAS_THRESHOLD, whose reason is given. */
struct decision decide_forced(struct router *router, const struct request *request,
                              enum reason reason);

/* Decides for auto mode. A decision for a device is added to the queued time. */
struct decision decide_automatically(struct router *router, const struct request *request);

/* Runs a call on the devices. If that goes wrong, it changes the decision's reason. Returns false
   if the call is then untouched and must be forwarded, which happens only in LAPACK. */
bool offload(struct router *router, const struct request *request, struct decision *decision);

#endif
