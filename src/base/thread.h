/* Threads of our own inside someone else's process, and ways for them to wait. */
#ifndef SHUNTBLAS_BASE_THREAD_H
#define SHUNTBLAS_BASE_THREAD_H

#include "base/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Starts a detached thread with the program's signals blocked, the default floating-point
   environment and a stack deep enough for a compiler. Returns 0 or an error number. */
int thread_start(void *(*body)(void *), void *argument, const char *name);

/* One turn of a busy wait, which gives way to any thread that wants the core. Returns false, having
   done nothing, if one has lately taken it: a sleeper gets the core back much sooner. */
bool thread_spin(void);

void thread_nap(nanoseconds span);

/* Something that happens again and again, and that threads can sleep until. */
struct bell {
    atomic_uint rings;
    atomic_int sleepers;
};

#define FOREVER INT64_C(-1)

/* Read this before looking at what the bell announces, so that no ring is missed. */
unsigned bell_rings(const struct bell *bell);

/* Wakes at most `most` sleepers. Costs no system call if there are none. */
void bell_ring(struct bell *bell, int most);

/* Waits for a ring after `heard`: busily for `spin`, since waking takes as long as a small call,
   then asleep for at most `sleep`. Returns whether it rang. */
bool bell_wait(struct bell *bell, unsigned heard, nanoseconds spin, nanoseconds sleep);

#endif
