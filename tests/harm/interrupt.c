/* Signals and cancellation that arrive during a call. */
#include "scenario.h"

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS_WANTED = 50, SIGNAL_MICROSECONDS = 500, LATE_WRITE_MICROSECONDS = 200000 };

/* Argument: "start" or "call". */
static bool interrupt_a_call(void)
{
    signal(SIGINT, SIG_DFL); /* shells start background jobs with it ignored */
    keep_calling();
    if (strcmp(text_argument(0), "start") == 0)
        await_server();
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

static sigjmp_buf jump_target;

static void jump_out(int number)
{
    siglongjmp(jump_target, number);
}

static void *interrupt_device_call(void *caller)
{
    await_device_call();
    pthread_kill(*(pthread_t *)caller, SIGINT);
    return NULL;
}

static void *call_from_thread(void *right)
{
    *(bool *)right = right_on_device();
    return NULL;
}

static void call_until_interrupted(const blas_problem *problem)
{
    static pthread_t caller, interrupter;
    blas_arguments arguments;
    arguments_of(problem, &arguments);
    const any_function dgemm = find_function("cblas_dgemm");
    caller = pthread_self();
    signal(SIGINT, jump_out);
    if (sigsetjmp(jump_target, true) == 0) {
        interrupter = start_thread(interrupt_device_call, &caller);
        for (;;)
            invoke(dgemm, &arguments);
    }
    pthread_join(interrupter, NULL);
}

/* As an interpreter does on Ctrl-C. Any later access to the freed operands would crash. */
static bool handler_jumps(void)
{
    blas_case test = square_case("dgemm", 400);
    test.beta = 0;
    blas_problem problem = problem_make(&test);
    problem_seal(&problem);
    call_until_interrupted(&problem);
    problem_free(&problem);
    usleep(LATE_WRITE_MICROSECONDS);

    int cancellation = 0;
    bool other_is_right = false;
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &cancellation);
    pthread_join(start_thread(call_from_thread, &other_is_right), NULL);
    return other_is_right && right_on_device() &&
           (cancellation == PTHREAD_CANCEL_ENABLE || complain("cancellation was left disabled"));
}

const scenario interrupt_scenarios[] = {{"ctrl-c", ctrl_c_kills},
                                        {"handled-signals", handled_signals},
                                        {"longjmp", handler_jumps},
                                        {"cancel", cancel},
                                        {0}};
