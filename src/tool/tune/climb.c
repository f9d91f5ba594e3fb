#include "tool/tune/climb.h"

#include <math.h>
#include <string.h>

#define EFFORT (20 * MILLISECOND)

/* Ratios of a challenger's time to the holder's. A kernel alone is timed more steadily than a whole
   call, whose shapes also differ more. */
#define HOPELESS_KERNEL 1.08
#define HOPELESS_CALL 1.25
#define CLOSE_ENOUGH 1.1

struct trial contest_trial(const struct contest *contest, const struct setup *holder)
{
    return (struct trial){.measure = contest->measure,
                          .precision = contest->precision,
                          .setup_count = 1,
                          .setups = {*holder},
                          .list = contest->list,
                          .effort = EFFORT,
                          .hopeless =
                              contest->measure == MEASURE_CALL ? HOPELESS_CALL : HOPELESS_KERNEL};
}

static double run_duel(struct session *session, const struct trial *trial)
{
    const struct result result = session_try(session, trial);
    return result_ratio(&result);
}

double contest_duel(const struct contest *contest, const struct setup *holder,
                    const struct setup *challenger)
{
    if (memcmp(holder, challenger, sizeof *holder) == 0)
        return 1;
    struct trial trial = contest_trial(contest, holder);
    trial.setups[trial.setup_count++] = *challenger;
    const double ratio = run_duel(contest->session, &trial);
    if (ratio >= contest->margin)
        return ratio;
    trial.effort *= 2;
    return fmax(ratio, run_duel(contest->session, &trial));
}

void climb_begin(struct climb *climb, const struct contest *contest, const struct setup *start)
{
    climb->contest = *contest;
    climb->holder = *start;
    climb->holder_time = 1;
    climb->attempts[0] = (struct attempt){*start, 1};
    climb->attempt_count = 1;
}

bool climb_offer(struct climb *climb, const struct setup *challenger)
{
    for (int i = 0; i < climb->attempt_count; i++)
        if (memcmp(&climb->attempts[i].setup, challenger, sizeof *challenger) == 0)
            return false;
    const bool needs_build = memcmp(&challenger->kernel.code, &climb->holder.kernel.code,
                                    sizeof challenger->kernel.code) != 0;
    if (climb->attempt_count == MOST_ATTEMPTS ||
        !session_has_time(climb->contest.session, needs_build))
        return false;
    const double ratio = contest_duel(&climb->contest, &climb->holder, challenger);
    climb->attempts[climb->attempt_count++] =
        (struct attempt){*challenger, ratio * climb->holder_time};
    if (ratio >= climb->contest.margin)
        return false;
    climb->holder = *challenger;
    climb->holder_time *= ratio;
    return true;
}

/* Goes on in one direction while that gains. */
static bool follow(struct climb *climb, struct move move, bool reversed)
{
    const struct contest *const contest = &climb->contest;
    for (bool has_gained = false;; has_gained = true) {
        struct setup next = climb->holder;
        if (!candidate_move(&next, move, reversed, contest->precision,
                            &contest->session->worker.traits) ||
            !climb_offer(climb, &next))
            return has_gained;
    }
}

void climb_by(struct climb *climb, const struct move *moves)
{
    for (bool has_gained = true; has_gained;) {
        has_gained = false;
        for (const struct move *move = moves; move->raised || move->lowered; move++)
            has_gained |= follow(climb, *move, false) || follow(climb, *move, true);
    }
}

int climb_finalists(const struct climb *climb, struct setup finalists[FINALIST_COUNT])
{
    int count = 0;
    finalists[count++] = climb->holder;
    for (double passed = 0; count < FINALIST_COUNT;) {
        const struct attempt *next = NULL;
        for (const struct attempt *attempt = climb->attempts;
             attempt < climb->attempts + climb->attempt_count; attempt++)
            if (attempt->time > passed && (!next || attempt->time < next->time))
                next = attempt;
        if (!next || next->time > CLOSE_ENOUGH * climb->holder_time)
            break;
        passed = next->time;
        if (memcmp(&next->setup, &climb->holder, sizeof next->setup) != 0)
            finalists[count++] = next->setup;
    }
    return count;
}
