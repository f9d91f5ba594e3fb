/* Exit handlers run newest first, and a compiler registers destructors as it goes, so a handler
   registered once would run too late. Two things get ahead of them: glibc runs the exiting thread's
   thread-local destructors before any handler, and for threads that never called us a keeper
   registers the handler again and again for as long as something compiles. */
#include "opencl/exit_guard.h"

#include "base/clock.h"
#include "base/thread.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* glibc's hook for the destructors of C++ thread_local objects; no header declares it. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *dso_symbol);

enum { TICK_MICROSECONDS = 1000, PATIENCE_TICKS = 30000 };

/* A destructor registered since the last renewal still runs first. Most come early in a driver's
   life, so the first renewals are brisk; each costs 32 bytes, so not all can be. */
enum { BRISK_MICROSECONDS = 20, BRISK_RENEWALS = 8000 };

/* Exit is usually over long before. If not, a handler may be waiting for one of those threads. */
#define STANDING_ASIDE (2 * SECOND)

static atomic_int working;   /* entries not yet left */
static atomic_int compiling; /* those of them that compile */
static atomic_bool exiting;
static _Atomic nanoseconds stand_aside_until = INT64_MAX;
static _Thread_local int own_entries;
static _Thread_local bool runs_exit;

/* Held while registering and across fork, so that no child inherits glibc's handler list locked. */
static pthread_mutex_t registration = PTHREAD_MUTEX_INITIALIZER;
static bool keeper_runs;

/* A driver may itself call exit or fork, and its thread must not wait for itself. */
static void await_none(const atomic_int *entries)
{
    if (own_entries > 0)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    for (int tick = 0; tick < PATIENCE_TICKS && atomic_load(entries) > 0; tick++)
        usleep(TICK_MICROSECONDS);
    pthread_setcancelstate(cancel_state, NULL);
}

static void on_process_exit(void)
{
    runs_exit = true;
    if (atomic_exchange(&exiting, true))
        return;
    await_none(&working);
    atomic_store(&stand_aside_until, clock_now() + STANDING_ASIDE);
}

/* This also runs when only the thread ends, so it cannot conclude that the process is exiting. */
static void on_thread_exit(void *unused)
{
    (void)unused;
    await_none(&compiling);
}

static void before_fork(void)
{
    await_none(&compiling);
    pthread_mutex_lock(&registration);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&registration);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
}

static void renew_handler(void)
{
    pthread_mutex_lock(&registration);
    if (!exit_guard_exiting())
        atexit(on_process_exit);
    pthread_mutex_unlock(&registration);
}

static void *keep_handler_newest(void *unused)
{
    (void)unused;
    static atomic_int renewals;
    prctl(PR_SET_TIMERSLACK, 1);
    for (bool wanted = true; wanted;) {
        usleep(renewals++ < BRISK_RENEWALS ? BRISK_MICROSECONDS : TICK_MICROSECONDS);
        renew_handler();
        pthread_mutex_lock(&registration);
        wanted = keeper_runs = atomic_load(&compiling) > 0;
        pthread_mutex_unlock(&registration);
    }
    return NULL;
}

static void begin_compiling(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    atomic_fetch_add(&compiling, 1);
    renew_handler();
    pthread_mutex_lock(&registration);
    if (!keeper_runs)
        keeper_runs = thread_start(keep_handler_newest, NULL, "shuntblas-exit") == 0;
    pthread_mutex_unlock(&registration);
}

void exit_guard_watch_thread(void)
{
    static _Thread_local bool watched;
    if (watched)
        return;
    watched = true;
    /* Any address inside this library tells glibc which object the destructor belongs to. */
    __cxa_thread_atexit_impl(on_thread_exit, NULL, &exiting);
}

bool exit_guard_enter(bool compiles)
{
    /* Counting before looking means that either exit sees this entry or this entry sees exit. */
    atomic_fetch_add(&working, 1);
    if (exit_guard_exiting()) {
        atomic_fetch_sub(&working, 1);
        return false;
    }
    own_entries++;
    if (compiles)
        begin_compiling();
    return true;
}

void exit_guard_leave(bool compiles)
{
    own_entries--;
    exit_guard_write_off(compiles);
}

bool exit_guard_exiting(void)
{
    return atomic_load(&exiting);
}

void exit_guard_stand_aside(void)
{
    while (exit_guard_exiting() && !runs_exit && clock_now() < atomic_load(&stand_aside_until))
        usleep(TICK_MICROSECONDS);
}

void exit_guard_write_off(bool compiles)
{
    if (compiles) {
        renew_handler();
        atomic_fetch_sub(&compiling, 1);
    }
    atomic_fetch_sub(&working, 1);
}

void exit_guard_forget(void)
{
    atomic_store(&working, 0);
    atomic_store(&compiling, 0);
    atomic_store(&stand_aside_until, exit_guard_exiting() ? 0 : INT64_MAX);
    keeper_runs = false;
}
