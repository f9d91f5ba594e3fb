/* Decides at which call a topic moves to the device. All times are the model's, never the clock's,
   so the same calls always get the same answers. */
#ifndef SHUNTBLAS_ROUTE_START_UP_H
#define SHUNTBLAS_ROUTE_START_UP_H

#include "model/device_model.h"

/* Starts as zeros. */
struct start_up {
    double elapsed; /* the seconds of the calls so far that a device would win */
    /* The elapsed time at which each warm-up should be over. It is 0 until that has been asked. */
    double warm_at[TOPIC_COUNT], last_warm_at;
};

/* A call that a device would win, of a topic that has not moved yet. */
struct opportunity {
    int topic;
    double cpu_seconds, device_seconds;
    enum server_origin origin;
    const struct device_model *model;
    bool is_warm;    /* whether the server has finished the topic */
    bool is_crowded; /* whether the CPU library keeps every core busy */
};

/* With all but the last, this call stays on the CPU. */
enum start_up_action {
    STAY_ON_CPU,
    WARM_UP_AT_EXIT,
    WARM_UP_IN_BACKGROUND,
    SWITCH_NOW /* wait for the warm-up if need be, and use the device */
};

enum start_up_action start_up_decide(struct start_up *start_up, const struct opportunity *call);

#endif
