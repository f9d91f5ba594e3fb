#include "route/start_up.h"

#include <math.h>

/* A program that has less to gain would feel even the starting of a process. */
#define LEAST_SECONDS_TO_START 0.01

/* Where the cache says that there is no GPU, only a program this long looks again. */
#define LEAST_SECONDS_TO_LOOK_AGAIN 5.0

/* Under `shuntblas run` the user has asked for the GPU, and it is usually ready. */
#define LIMIT_UNDER_RUN 0.05

/* What a topic's kernels take to load from the driver's cache and check, and to compile. A LAPACK
   routine also needs those of level 3. */
#define LOADING_SECONDS 0.05
#define COMPILING_SECONDS 3.0

/* A CPU library that uses every core is a third slower while the server takes one, because its
   threads wait for each other. Only a program this long can spare that for a compiler. */
#define LEAST_SECONDS_TO_CROWD 8.0

enum start_up_action start_up_decide(struct start_up *start_up, const struct opportunity *call)
{
    const struct device_model *const model = call->model;
    const bool is_private = call->origin == SERVER_PRIVATE;
    const double gain = call->cpu_seconds - call->device_seconds;
    const double before = start_up->elapsed;
    start_up->elapsed += call->cpu_seconds;
    const double least = call->origin == SERVER_STANDING ? 0
                         : !model->has_device            ? LEAST_SECONDS_TO_LOOK_AGAIN
                         : is_private                    ? LEAST_SECONDS_TO_START
                                                         : 0;
    if (start_up->last_warm_at == 0 && start_up->elapsed < least)
        return STAY_ON_CPU;

    /* The server takes the topics one after another, once it has started. */
    double *const warm_at = &start_up->warm_at[call->topic];
    if (*warm_at == 0) {
        const double begins_at = start_up->last_warm_at == 0 ? before + model->start_seconds
                                                             : fmax(before, start_up->last_warm_at);
        *warm_at = start_up->last_warm_at = begins_at + LOADING_SECONDS;
    }

    const double shortest_limit = call->origin == SERVER_STANDING ? 0 : LIMIT_UNDER_RUN;
    if (model->has_device && model->is_built[topic_subject(call->topic)]) {
        if (before + gain >= (is_private ? *warm_at : shortest_limit))
            return SWITCH_NOW;
        /* The first large call may also be the last. */
        return call->is_crowded && before < least ? STAY_ON_CPU : WARM_UP_IN_BACKGROUND;
    }

    /* Nobody knows how long this warm-up takes. The first calls stay on the CPU even if it is over,
       as they will in later runs, so that this run is the one that times them. */
    const bool is_ready = call->is_warm && before + gain >= shortest_limit;
    const int builds = !model->is_built[0] + (topic_subject(call->topic) > 0);
    const bool repays =
        model->has_device && gain >= model->start_seconds + builds * COMPILING_SECONDS;
    if (is_ready || repays)
        return SWITCH_NOW;
    return call->is_crowded && before < LEAST_SECONDS_TO_CROWD ? WARM_UP_AT_EXIT
                                                               : WARM_UP_IN_BACKGROUND;
}
