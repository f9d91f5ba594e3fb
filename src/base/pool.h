/* The copy threads. They take slices of batches in the order of submission. */
#ifndef SHUNTBLAS_BASE_POOL_H
#define SHUNTBLAS_BASE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>

struct batch {
    void (*run)(struct batch *batch, int slice);
    int slices;
    atomic_int unfinished;
};

/* Rouses the threads, for work that is about to come. */
void pool_wake(void);

/* Returns at once. The batch must stay in place until it is done. */
void pool_submit(struct batch *batch);

bool batch_done(const struct batch *batch);

/* Helps until the batch is done. */
void batch_await(const struct batch *batch);

/* Runs one waiting slice on this thread. Returns false if there was none. */
bool pool_help(void);

/* The number of threads. */
int pool_size(void);

/* Whether the pool is so small that a submitter should help while it waits. */
bool pool_wants_help(void);

#endif
