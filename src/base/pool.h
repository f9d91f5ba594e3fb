/* The copy threads. They take slices of batches in the order of submission. They start on first
   need and end after a few idle seconds, so they never keep a finished program alive. */
#ifndef SHUNTBLAS_BASE_POOL_H
#define SHUNTBLAS_BASE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>

struct batch {
    void (*run)(struct batch *batch, int slice);
    int slices;
    atomic_int unfinished;
    bool is_slow; /* whether a slice takes more than some microseconds */
};

/* Starts or wakes the threads, for work that is about to come. */
void pool_wake(void);

/* Returns at once. The batch must stay in place until it is done. There may be no threads, so the
   submitter must help while it waits. */
void pool_submit(struct batch *batch);

bool batch_done(const struct batch *batch);

/* Helps until the batch is done. */
void batch_await(const struct batch *batch);

/* Runs one waiting slice on this thread. Returns false if there was none. */
bool pool_help(void);

/* As pool_help, for a thread that must stay responsive: it leaves a slow slice to the others. */
bool pool_help_briefly(void);

/* The number of threads that copy, counting the submitter. */
int pool_size(void);

#endif
