#include "tool/tune/session.h"

#include "base/hash.h"
#include "profile/keys.h"
#include "tool/command.h"
#include "tool/tune/commentary.h"
#include "tool/tune/progress.h"
#include "tool/tune/shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A candidate may take this part of the run, or this many typical builds, before it counts as
   hung. */
#define LONGEST_PART_OF_RUN 0.125
#define MOST_TYPICAL_BUILDS 4
#define LEAST_PATIENCE_SECONDS 8.0
/* The time limit for measurements that the run cannot do without. */
#define LONG_PATIENCE_SECONDS 120.0

bool session_tunes_precision(const struct session *session, enum precision precision)
{
    return session->aims.precisions >> precision & 1 &&
           session->worker.traits.arithmetic[precision].is_ieee;
}

enum shape_class session_main_class(const struct session *session)
{
    return session->aims.shape.m ? shape_classify(&session->aims.shape) : CLASS_LARGE;
}

bool session_tunes_class(const struct session *session, enum shape_class shape_class)
{
    return !session->aims.shape.m || shape_class == session_main_class(session);
}

struct shape_list session_shapes(const struct session *session, enum precision precision,
                                 enum shape_class shape_class)
{
    struct shape_list given = {1, {session->aims.shape}};
    given.shapes[0].precision = precision;
    return session->aims.shape.m
               ? given
               : shapes_of_class(precision, shape_class, session->top_edges[precision]);
}

struct setup setup_of(const struct profile *profile, enum precision precision,
                      enum shape_class shape_class)
{
    return (struct setup){profile->kernels[precision][shape_class], profile->transfer,
                          profile->rates.gflops[precision], profile->lapack};
}

void session_begin(struct session *session, enum precision precision, const char *activity)
{
    snprintf(session->activity, sizeof session->activity, "%s %s", real_precision_names[precision],
             activity);
}

static double typical_build_seconds(const struct session *session)
{
    return session->builds ? session->building_seconds / session->builds : 0;
}

bool session_has_time(const struct session *session, bool needs_build)
{
    const double expected = needs_build ? typical_build_seconds(session) : 0;
    return session->spent_seconds + expected / 2 < session->deadline;
}

static void run(struct session *session, const struct trial *trial, struct entry *entry,
                double patience_seconds)
{
    if (!session->aims.is_verbose)
        progress_set(session->activity, session->spent_seconds, session->aims.seconds);
    entry->result = worker_run(&session->worker, trial, patience_seconds);
    entry->cost_seconds = seconds_since(session->last_trial_end);
    session->last_trial_end = clock_now();
    if (entry->candidate_key || entry->result.ending == ENDED_WELL)
        journal_add(&session->journal, *entry);
}

/* The cost is 0 for a trial that this run has already counted. */
static struct entry recall_or_run(struct session *session, const struct trial *trial,
                                  uint64_t candidate_key, double patience_seconds)
{
    struct entry entry = {.trial_key = hash_bytes(0, trial, sizeof *trial),
                          .candidate_key = candidate_key,
                          .result.ending = journal_verdict(&session->journal, candidate_key)};
    struct note *const note = journal_find(&session->journal, entry.trial_key);
    const bool is_new = !note && entry.result.ending == ENDED_WELL;
    const bool is_shown = session->aims.is_verbose && candidate_key &&
                          trial->setup_count == ROLE_COUNT && !(note && note->is_counted);
    if (note) {
        entry = note->entry;
        entry.cost_seconds = note->is_counted ? 0 : entry.cost_seconds;
        note->is_counted = true;
    } else if (is_new && candidate_key) {
        /* The entry is written first, in case the candidate takes the whole machine down. */
        entry.result.ending = ENDED_WITH_TUNER;
        journal_add(&session->journal, entry);
    }
    if (is_shown)
        commentary_begin(session->spent_seconds, session->activity, trial);
    if (is_new)
        run(session, trial, &entry, patience_seconds);
    if (is_shown)
        commentary_end(trial, &entry.result);
    session->spent_seconds += entry.cost_seconds;
    return entry;
}

struct result session_try(struct session *session, const struct trial *trial)
{
    const struct setup *const candidate = &trial->setups[trial->setup_count - 1];
    const uint64_t key =
        hash_bytes(2 * trial->precision + (trial->list.count == 0), candidate, sizeof *candidate);
    const double patience =
        fmax(fmax(LEAST_PATIENCE_SECONDS, LONGEST_PART_OF_RUN * session->aims.seconds),
             MOST_TYPICAL_BUILDS * typical_build_seconds(session));
    const struct entry entry = recall_or_run(session, trial, key, patience);
    const bool has_failed = entry.result.ending != ENDED_WELL;
    if (entry.cost_seconds == 0 || trial->setup_count < ROLE_COUNT)
        return entry.result;
    session->candidates++;
    session->failures += has_failed;
    if (!has_failed && memcmp(&candidate->kernel.code, &trial->setups[HOLDER].kernel.code,
                              sizeof candidate->kernel.code) != 0) {
        session->builds++;
        session->building_seconds += entry.cost_seconds;
    }
    return entry.result;
}

struct result session_measure(struct session *session, const struct trial *trial, const char *what)
{
    const struct result result =
        recall_or_run(session, trial, 0, fmax(LONG_PATIENCE_SECONDS, session->aims.seconds)).result;
    if (result.ending == ENDED_WELL)
        return result;
    progress_clear();
    quit(EXIT_FAILURE, "%s %s in %s precision; SHUNTBLAS_LOG=debug may say more", what,
         commentary_on_failure(result.ending), real_precision_names[trial->precision]);
}
