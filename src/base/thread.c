#include "base/thread.h"

#include "base/arithmetic.h"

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

#define STACK_BYTES (16 * MIB)

/* A yield that takes this long has given a busy thread a whole time slice. */
#define LOST_TURN MILLISECOND
#define CROWDED_SPELL (50 * MILLISECOND)

struct beginning {
    void *(*body)(void *);
    void *argument;
    const char *name;
};

static void *begin(void *argument)
{
    const struct beginning beginning = *(const struct beginning *)argument;
    free(argument);
    fesetenv(FE_DFL_ENV);
    prctl(PR_SET_NAME, beginning.name);
    prctl(PR_SET_TIMERSLACK, MICROSECOND); /* or every nap would last 50 us longer */
    return beginning.body(beginning.argument);
}

int thread_start(void *(*body)(void *), void *argument, const char *name)
{
    struct beginning *const beginning = malloc(sizeof *beginning);
    if (!beginning)
        return ENOMEM;
    *beginning = (struct beginning){body, argument, name};

    /* A program that fills its pages on demand must still see our faults on them. */
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    int error = pthread_attr_setsigmask_np(&attributes, &blocked);
    if (!error)
        error = pthread_create(&thread, &attributes, begin, beginning);
    pthread_attr_destroy(&attributes);
    if (error)
        free(beginning);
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
    if (end - start > LOST_TURN)
        crowded_until = end + CROWDED_SPELL;
    return true;
}

void thread_nap(nanoseconds span)
{
    nanosleep(&(struct timespec){span / SECOND, span % SECOND}, NULL);
}

unsigned bell_rings(const struct bell *bell)
{
    return atomic_load(&bell->rings);
}

void bell_ring(struct bell *bell, int most)
{
    atomic_fetch_add(&bell->rings, 1);
    if (atomic_load(&bell->sleepers) > 0)
        syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, most);
}

bool bell_wait(struct bell *bell, unsigned heard, nanoseconds spin, nanoseconds sleep)
{
    for (const nanoseconds end = clock_now() + spin; clock_now() < end && thread_spin();)
        if (bell_rings(bell) != heard)
            return true;

    const struct timespec limit = {sleep / SECOND, sleep % SECOND};
    atomic_fetch_add(&bell->sleepers, 1);
    syscall(SYS_futex, &bell->rings, FUTEX_WAIT_PRIVATE, heard, sleep == FOREVER ? NULL : &limit);
    atomic_fetch_sub(&bell->sleepers, 1);
    return bell_rings(bell) != heard;
}
