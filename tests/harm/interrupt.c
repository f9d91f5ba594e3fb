/* Signals and cancellation that arrive during a call. */
#include "scenario.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS_WANTED = 200, SIGNAL_MICROSECONDS = 500 };

/* Argument: "start" or "call". */
static bool interrupt_a_call(void)
{
    signal(SIGINT, SIG_DFL); /* shells start background jobs with it ignored */
    keep_calling();
    if (strcmp(text_argument(0), "start") == 0)
        await_driver_loading();
    else
        await_device_call();
    kill(getpid(), SIGINT);
    pause();
    return false;
}

static bool ctrl_c_kills(void)
{
    int status = 0;
    waitpid(start_child(interrupt_a_call), &status, 0);
    return (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) ||
           complain("the program ended with wait status %#x", (unsigned)status);
}

static atomic_int signals_handled, signals_astray;

static void count_signal(int number)
{
    (void)number;
    signals_handled++;
    signals_astray += gettid() != getpid();
}

/* The handler has no SA_RESTART, so each wait in the library is liable to be cut short. */
static bool handled_signals(void)
{
    const struct timeval period = {.tv_usec = SIGNAL_MICROSECONDS};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    bool right = right_on_device();
    for (signals_handled = 0; right && signals_handled < SIGNALS_WANTED;)
        right = right_on_device();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    return right && (signals_astray == 0 || complain("a thread not the program's took a signal"));
}

typedef struct {
    blas_problem problem;
    bool returned;
} doomed_call;

static void *call_with_cancel_pending(void *argument)
{
    doomed_call *call = argument;
    pthread_cancel(pthread_self());
    problem_call(&call->problem);
    call->returned = true;
    pthread_testcancel();
    return NULL;
}

static bool cancel_waits_for_call(void)
{
    const blas_case test = usual_case();
    const call_counts before = count_calls();
    doomed_call call = {.problem = problem_make(&test)};
    void *result = NULL;
    pthread_join(start_thread(call_with_cancel_pending, &call), &result);
    const bool right = (call.returned || complain("the thread was cancelled inside the call")) &&
                       (result == PTHREAD_CANCELED || complain("the cancellation was lost")) &&
                       oracle_check(&call.problem) && device_ran_since(before);
    problem_free(&call.problem);
    return right;
}

static bool cancel(void)
{
    const bool during_start = cancel_waits_for_call();
    return during_start && cancel_waits_for_call() && right_on_device();
}

const scenario interrupt_scenarios[] = {
    {"ctrl-c", ctrl_c_kills}, {"handled-signals", handled_signals}, {"cancel", cancel}, {0}};
