#include "base/thread.h"

#include "base/arithmetic.h"
#include "base/node.h"

#include <errno.h>
#include <fenv.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A yield that takes this long has given a busy thread a whole time slice. */
#define LONG_YIELD MILLISECOND
#define CROWDED_PERIOD (50 * MILLISECOND)

struct thread_entry {
    void *(*body)(void *);
    void *argument;
    const char *name;
};

static void *enter(void *argument)
{
    const struct thread_entry entry = *(const struct thread_entry *)argument;
    free(argument);
    fesetenv(FE_DFL_ENV);
    prctl(PR_SET_NAME, entry.name);
    prctl(PR_SET_TIMERSLACK, MICROSECOND); /* or every nap would last 50 us longer */
    return entry.body(entry.argument);
}

int thread_start(void *(*body)(void *), void *argument, const char *name, pthread_t *joinable)
{
    struct thread_entry *const entry = malloc(sizeof *entry);
    if (!entry)
        return ENOMEM;
    *entry = (struct thread_entry){body, argument, name};

    /* A program that fills its pages on demand must still see our faults on them. */
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (!joinable)
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    cpu_set_t cores;
    node_cpu_set(&cores);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    pthread_t thread;
    int error = pthread_attr_setsigmask_np(&attributes, &blocked);
    if (!error)
        error = pthread_create(joinable ? joinable : &thread, &attributes, enter, entry);
    pthread_attr_destroy(&attributes);
    if (error)
        free(entry);
    return error;
}

bool thread_spin(void)
{
    static _Thread_local nanoseconds crowded_until;
    const nanoseconds start = clock_now();
    if (start < crowded_until)
        return false;
#ifdef __x86_64__
    for (int turn = 0; turn < 16; turn++)
        __builtin_ia32_pause();
#endif
    sched_yield();
    const nanoseconds end = clock_now();
    if (end - start > LONG_YIELD)
        crowded_until = end + CROWDED_PERIOD;
    return true;
}

void thread_nap(nanoseconds span)
{
    nanosleep(&(struct timespec){span / SECOND, span % SECOND}, NULL);
}

unsigned event_count_read(const struct event_count *events)
{
    return atomic_load(&events->count);
}

void event_count_notify(struct event_count *events, int most)
{
    atomic_fetch_add(&events->count, 1);
    if (atomic_load(&events->sleepers) > 0)
        syscall(SYS_futex, &events->count, FUTEX_WAKE, most);
}

bool event_count_wait(struct event_count *events, unsigned seen, nanoseconds spin,
                      nanoseconds sleep)
{
    for (const nanoseconds end = clock_now() + spin; clock_now() < end && thread_spin();)
        if (event_count_read(events) != seen)
            return true;

    const struct timespec limit = {sleep / SECOND, sleep % SECOND};
    atomic_fetch_add(&events->sleepers, 1);
    syscall(SYS_futex, &events->count, FUTEX_WAIT, seen, sleep == FOREVER ? NULL : &limit);
    atomic_fetch_sub(&events->sleepers, 1);
    return event_count_read(events) != seen;
}

void event_count_back_off(struct event_count *events, unsigned seen, nanoseconds idle)
{
    if (idle >= 2 * MILLISECOND || !thread_spin())
        event_count_wait(events, seen, 0, clamp(idle / 16, 10 * MICROSECOND, MILLISECOND));
}
