#include "base/undisturbed.h"

#include <errno.h>
#include <pthread.h>
#include <stdint.h>

/* A bit for each signal that waits only because of us. */
static _Thread_local uint64_t deferred_signals;
static _Thread_local int depth;

enum { SIGNAL_COUNT = 64 };

struct thread_state thread_state_save(void)
{
    /* A fault cannot wait, and some programs fill their pages on demand in its handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, 0};
    struct thread_state state = {.error = errno};
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int *fault = faults; *fault; fault++)
        sigdelset(&blocked, *fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &state.signals);
    for (int number = 1; depth == 0 && number <= SIGNAL_COUNT; number++)
        deferred_signals |= (uint64_t)!sigismember(&state.signals, number) << (number - 1);
    depth++;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancellation);
    feholdexcept(&state.floating_point);
    return state;
}

void thread_state_restore(const struct thread_state *state)
{
    const int raised = fetestexcept(REPORTED_EXCEPTIONS);
    fesetenv(&state->floating_point);
    if (--depth == 0)
        deferred_signals = 0;
    errno = state->error;
    pthread_setcancelstate(state->cancellation, NULL);
    pthread_sigmask(SIG_SETMASK, &state->signals, NULL);
    if (raised)
        feraiseexcept(raised);
}

void thread_state_allow_unhandled_signals(void)
{
    if (!deferred_signals)
        return;
    sigset_t unhandled;
    sigemptyset(&unhandled);
    for (int number = 1; number <= SIGNAL_COUNT; number++) {
        struct sigaction action;
        if (deferred_signals >> (number - 1) & 1 && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL)
            sigaddset(&unhandled, number);
    }
    deferred_signals = 0;
    pthread_sigmask(SIG_UNBLOCK, &unhandled, NULL);
}
