/* Lets us work on one of the program's threads and leave no trace in it. */
#ifndef SHUNTBLAS_BASE_UNDISTURBED_H
#define SHUNTBLAS_BASE_UNDISTURBED_H

#include <errno.h>
#include <fenv.h>
#include <pthread.h>

struct thread_state {
    int error, cancellation;
    fenv_t floating_point;
};

/* Until the state is restored, cancellation waits and floating-point exceptions do not trap. */
static inline struct thread_state thread_state_save(void)
{
    struct thread_state state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancellation);
    feholdexcept(&state.floating_point);
    return state;
}

static inline void thread_state_restore(const struct thread_state *state)
{
    fesetenv(&state->floating_point);
    errno = state->error;
    pthread_setcancelstate(state->cancellation, NULL);
}

#endif
