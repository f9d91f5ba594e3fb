#include "route/start_up.h"

/* The promise is 25%. The rest is for errors of the model. */
#define TOLERATED_LOSS 0.18

static double credit(const struct ledger *ledger)
{
    return TOLERATED_LOSS * ledger->alone + ledger->saved - ledger->paid;
}

bool ledger_spend(struct ledger *ledger, double seconds)
{
    if (seconds > credit(ledger))
        return false;
    ledger->paid += seconds;
    return true;
}

enum start_up_action start_up_decide(struct ledger *ledger, struct warm_up *warm_up,
                                     double start_up_seconds, double cpu_seconds,
                                     double device_seconds)
{
    const double gain = cpu_seconds - device_seconds;
    if (warm_up->phase == WARM_UP_RUNNING) {
        if (warm_up->remaining > gain) {
            warm_up->remaining -= cpu_seconds;
            return KEEP_WARMING;
        }
        warm_up->phase = WARM_UP_DONE;
        return SWITCH_NOW;
    }
    warm_up->missed += gain;
    if (warm_up->missed < start_up_seconds)
        return STAY_ON_CPU;
    /* A call that pays for much of the start-up by itself waits for it. Smaller ones go on beside
       it, but the whole cost is booked: the warm-up takes a core from the CPU BLAS. */
    if (gain >= start_up_seconds / 3 && credit(ledger) + gain >= start_up_seconds) {
        ledger->paid += start_up_seconds;
        warm_up->phase = WARM_UP_DONE;
        return SWITCH_NOW;
    }
    if (!ledger_spend(ledger, start_up_seconds))
        return STAY_ON_CPU;
    warm_up->phase = WARM_UP_RUNNING;
    warm_up->remaining = start_up_seconds - cpu_seconds;
    return START_IN_BACKGROUND;
}
