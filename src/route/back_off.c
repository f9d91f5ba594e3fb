#include "route/back_off.h"

#include <math.h>

/* A call overruns if it takes this many times its estimate. */
#define OVERRUN_FACTOR 2

/* A program's first calls and a stray interruption must not cause a pause, which would change the
   bits of its results. */
enum { LEAST_OVERRUNS = 3 };
#define LEAST_LOSS_SECONDS 0.03

/* A pause lasts this many times the loss, so that trying again costs 5% of the time at most. */
#define PAUSE_FACTOR 20

void back_off_note(struct back_off *back_off, const struct offloaded_call *call)
{
    back_off->loss += call->seconds - call->cpu_estimate;
    back_off->overruns += call->seconds > OVERRUN_FACTOR * call->device_estimate;
    back_off->worst = fmax(back_off->worst, call->seconds / call->device_estimate);
    if (back_off->loss <= 0) {
        back_off->loss = back_off->worst = 0;
        back_off->overruns = 0;
    } else if (back_off->overruns >= LEAST_OVERRUNS && back_off->loss >= LEAST_LOSS_SECONDS) {
        /* The overruns still count after the pause, until a call has gained. */
        back_off->until = call->ended_at + to_nanoseconds(PAUSE_FACTOR * back_off->loss);
        back_off->slowdown = back_off->worst;
        back_off->loss = 0;
    }
}
