/* The results of an unfinished run, on disk. The search depends on nothing but these, so the next
   run retraces it at no cost and goes on from where it ended. */
#ifndef SHUNTBLAS_TOOL_TUNE_JOURNAL_H
#define SHUNTBLAS_TOOL_TUNE_JOURNAL_H

#include "tool/tune/trial.h"

#include <stdint.h>

struct entry {
    uint64_t trial_key;
    uint64_t candidate_key; /* 0 if the trial runs nothing new */
    double cost_seconds;
    struct result result;
    uint64_t seal; /* shows an entry that was only partly written */
};

struct note {
    struct entry entry;
    bool is_counted; /* in this run's time */
};

struct journal {
    char *path;
    int descriptor; /* -1 if there is no file, which only costs the chance to resume */
    int count;
    struct note *notes;
};

/* Ends the process if another run is tuning this device. */
void journal_open(struct journal *journal, const struct traits *traits);

/* NULL if there is none. Valid until the next journal_add. */
struct note *journal_find(const struct journal *journal, uint64_t trial_key);

/* How a candidate that has never run well has failed; otherwise ENDED_WELL. */
enum ending journal_verdict(const struct journal *journal, uint64_t candidate_key);

/* Replaces any entry of the same trial, and is on the disk when this returns. */
void journal_add(struct journal *journal, struct entry entry);

/* Deletes the file, once the run is complete. */
void journal_remove(struct journal *journal);

#endif
