/* Threads of our own inside someone else's process, and ways for them to wait. */
#ifndef SHUNTBLAS_BASE_THREAD_H
#define SHUNTBLAS_BASE_THREAD_H

#include "base/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts a thread on all of the process's cores, with the program's signals blocked and the default
   floating-point environment. It is detached unless `joinable` is there to receive it. Returns 0 or
   an error number. */
int thread_start(void *(*body)(void *), void *argument, const char *name, pthread_t *joinable);

/* A thread ends when it has had no work for this long. Otherwise a program that leaves by
   pthread_exit would never end. */
#define THREAD_LONGEST_IDLE (3 * SECOND)

/* One turn of a busy wait, which gives way to any thread that wants the core. If another thread has
   lately taken the core for long, this does nothing and returns false, because a thread that sleeps
   gets the core back much sooner. */
bool thread_spin(void);

void thread_nap(nanoseconds span);

/* An event count lets threads sleep until a condition may have changed, without a lock. It also
   works in memory that processes share. */
struct event_count {
    atomic_uint count;
    atomic_int sleepers;
};

#define FOREVER INT64_C(-1)

/* A waiter reads the count before it tests its condition, so that a change in between wakes it. */
unsigned event_count_read(const struct event_count *events);

/* Wakes at most `most` sleepers. Costs no system call if there are none. */
void event_count_notify(struct event_count *events, int most);

/* Waits for the count to differ from `seen`: busily for `spin`, since waking takes as long as a
   small call, and then asleep for at most `sleep`. Returns whether it differs. */
bool event_count_wait(struct event_count *events, unsigned seen, nanoseconds spin,
                      nanoseconds sleep);

/* One turn of a loop that polls for something which `events` may not announce. The longer the loop
   has been `idle`, the longer it sleeps. */
void event_count_back_off(struct event_count *events, unsigned seen, nanoseconds idle);

#endif
