/* Decides when set-up work is worth its time. All times are the model's, never the clock's, so the
   same calls always get the same answers.

   The rule: the program may end at any moment, even just after a warm-up has begun, and must then
   have lost no more than a small part of the time that it would have taken alone. */
#ifndef SHUNTBLAS_ROUTE_START_UP_H
#define SHUNTBLAS_ROUTE_START_UP_H

#include <stdbool.h>

/* For the whole process, in seconds. */
struct ledger {
    double alone; /* what its large calls so far would have taken on the CPU */
    double saved; /* by offloading them */
    double paid;  /* for starting and measuring */
};

/* For one precision. */
struct warm_up {
    enum { WARM_UP_NOT_STARTED, WARM_UP_RUNNING, WARM_UP_DONE } phase;
    double missed;    /* what offloading would have saved so far */
    double remaining; /* while running */
};

enum start_up_action {
    STAY_ON_CPU,
    START_IN_BACKGROUND, /* and stay on the CPU for this call */
    KEEP_WARMING,
    SWITCH_NOW /* finish the warm-up, waiting if need be, and use the device */
};

/* Books the cost and returns true, if the rule allows it. */
bool ledger_spend(struct ledger *ledger, double seconds);

/* For a call that the device would win, already entered in `ledger->alone`. */
enum start_up_action start_up_decide(struct ledger *ledger, struct warm_up *warm_up,
                                     double start_up_seconds, double cpu_seconds,
                                     double device_seconds);

#endif
