/* The child process that drives the device, so that a crash or a hang costs the tuner one trial.
   It serves many trials, since starting a driver is slow, and is replaced after any failure. */
#ifndef SHUNTBLAS_TOOL_TUNE_WORKER_H
#define SHUNTBLAS_TOOL_TUNE_WORKER_H

#include "tool/tune/trial.h"

#include <sys/types.h>

struct worker {
    pid_t process; /* 0 while there is none */
    int socket;
    struct traits traits;
};

/* Learns the traits of the device that gpu mode would use. Ends the process if there is none. */
void worker_start(struct worker *worker);

struct result worker_run(struct worker *worker, const struct trial *trial, double patience_seconds);

void worker_stop(struct worker *worker);

#endif
