/* One run of the tuner: its aims, its best profile so far, and its clock. */
#ifndef SHUNTBLAS_TOOL_TUNE_SESSION_H
#define SHUNTBLAS_TOOL_TUNE_SESSION_H

#include "tool/tune/journal.h"
#include "tool/tune/worker.h"

struct aims {
    double seconds;
    unsigned precisions, families, stages; /* a bit for each */
    struct shape shape;                    /* of --shape; otherwise its sizes are 0 */
    bool is_verbose;
};

struct session {
    struct aims aims;
    struct worker worker;
    struct journal journal;
    struct profile before, best;
    struct capacity capacities[REAL_PRECISION_COUNT];
    int64_t top_edges[REAL_PRECISION_COUNT];

    /* The clock is the sum of what the trials cost when they ran, so that a resumed run decides as
       the interrupted one did. */
    double spent_seconds, deadline;
    nanoseconds last_trial_end;
    double building_seconds; /* over the trials that built a candidate */
    int builds, candidates, failures;
    char activity[32];
};

bool session_tunes_precision(const struct session *session, enum precision precision);
bool session_tunes_class(const struct session *session, enum shape_class shape_class);

/* The class that the search for kernels starts from. */
enum shape_class session_main_class(const struct session *session);

struct shape_list session_shapes(const struct session *session, enum precision precision,
                                 enum shape_class shape_class);

struct setup setup_of(const struct profile *profile, enum precision precision,
                      enum shape_class shape_class);

/* Names what is going on, for the progress bar and --verbose. */
void session_begin(struct session *session, enum precision precision, const char *activity);

/* Whether the deadline leaves time for another trial. */
bool session_has_time(const struct session *session, bool needs_build);

/* For a trial whose last setup is new: if it fails or is interrupted, it is never run again. */
struct result session_try(struct session *session, const struct trial *trial);

/* For a trial of setups that have run before. Ends the process if it fails; `what` names it. */
struct result session_measure(struct session *session, const struct trial *trial, const char *what);

#endif
