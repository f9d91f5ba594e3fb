/* Hill climbing over setups. A duel times the best setup so far, the holder, in turns with a
   challenger, and the faster one becomes the holder. */
#ifndef SHUNTBLAS_TOOL_TUNE_CLIMB_H
#define SHUNTBLAS_TOOL_TUNE_CLIMB_H

#include "tool/tune/candidates.h"
#include "tool/tune/session.h"

enum { FINALIST_COUNT = 3, MOST_ATTEMPTS = 256 };

struct contest {
    struct session *session;
    enum precision precision;
    enum measure measure;
    struct shape_list list;
    double margin; /* a challenger wins with less than this part of the holder's time */
};

struct climb {
    struct contest contest;
    struct setup holder;
    double holder_time; /* as a part of the first holder's */
    int attempt_count;
    struct attempt {
        struct setup setup;
        double time;
    } attempts[MOST_ATTEMPTS];
};

/* A trial of one setup, to which a challenger may be added. */
struct trial contest_trial(const struct contest *contest, const struct setup *holder);

/* The challenger's time over the holder's. A win has to be repeated, and then the worse
 * ratio counts. */
double contest_duel(const struct contest *contest, const struct setup *holder,
                    const struct setup *challenger);

void climb_begin(struct climb *climb, const struct contest *contest, const struct setup *start);

/* Returns whether the challenger becomes the holder. It is not timed if it was tried before, or if
 * time is up. */
bool climb_offer(struct climb *climb, const struct setup *challenger);

/* Tries the moves over and over, until none gains or time is up. */
void climb_by(struct climb *climb, const struct move *moves);

/* The holder, then the fastest of the others that come close to it. Returns how many. */
int climb_finalists(const struct climb *climb, struct setup finalists[FINALIST_COUNT]);

#endif
