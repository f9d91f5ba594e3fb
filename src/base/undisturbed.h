/* Lets us work on one of the program's threads and leave no trace in it. */
#ifndef SHUNTBLAS_BASE_UNDISTURBED_H
#define SHUNTBLAS_BASE_UNDISTURBED_H

#include <fenv.h>
#include <signal.h>

/* The floating-point exceptions that the program learns of, as it would from its CPU library. */
#define REPORTED_EXCEPTIONS (FE_OVERFLOW | FE_INVALID)

struct thread_state {
    int error, cancellation;
    fenv_t floating_point;
    sigset_t signals;
};

/* Until the state is restored, cancellation and signals wait, and floating-point exceptions do not
   trap. A signal handler could otherwise leave by longjmp, with our locks held and our threads
   still writing to the program's memory. Costs two system calls in all. */
struct thread_state thread_state_save(void);

/* Raises the reported exceptions that have occurred since the state was saved. */
void thread_state_restore(const struct thread_state *state);

/* Before something that may take long: lets signals through that have no handler, so that Ctrl-C
   still ends the program at once. */
void thread_state_allow_unhandled_signals(void);

#endif
