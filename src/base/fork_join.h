/* Shares a job of a few microseconds among threads. The pool's queue is too slow for that, and here
   each part goes to the same thread every time, whose caches may still hold its data. */
#ifndef SHUNTBLAS_BASE_FORK_JOIN_H
#define SHUNTBLAS_BASE_FORK_JOIN_H

#include <stddef.h>

enum { MOST_PARTS = 16, MOST_JOB_BYTES = 48 };

typedef void part_function(const void *job, int part, int parts);

/* The most parts that can run at once, given the cores and the user's limits. */
int fork_join_width(void);

/* Returns when all parts are done. The caller runs those that no thread has begun in time, and the
   whole job if the threads are busy with another. The threads get a copy of `job`. If a signal
   handler leaves by longjmp, no part is still running once it has arrived. */
void fork_join_run(part_function *run, const void *job, size_t job_bytes, int parts);

#endif
