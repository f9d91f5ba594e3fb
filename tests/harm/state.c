/* What a program may assume to be the same after a BLAS call as before it. */
#include "scenario.h"

#include <errno.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    struct sigaction actions[NSIG];
    sigset_t blocked;
    stack_t signal_stack;
} signal_state;

static void on_signal(int number)
{
    (void)number;
}

/* A driver in the process would take over all three; the other signals keep their default or a
 * sanitizer's handler. */
static void install_handlers(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    signal(SIGHUP, SIG_IGN);
}

static void read_signal_state(signal_state *state)
{
    memset(state, 0, sizeof *state);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &state->actions[number]);
    pthread_sigmask(SIG_BLOCK, NULL, &state->blocked);
    sigaltstack(NULL, &state->signal_stack);
}

static bool signal_state_is(const signal_state *expected)
{
    const int flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK | SA_NODEFER | SA_NOCLDWAIT;
    signal_state now;
    read_signal_state(&now);
    for (int number = 1; number < NSIG; number++) {
        const struct sigaction *found = &now.actions[number], *wanted = &expected->actions[number];
        if (found->sa_handler != wanted->sa_handler || (found->sa_flags ^ wanted->sa_flags) & flags)
            return complain("the action for signal %d has changed", number);
        if (sigismember(&now.blocked, number) != sigismember(&expected->blocked, number))
            return complain("the mask has changed for signal %d", number);
    }
    return now.signal_stack.ss_sp == expected->signal_stack.ss_sp ||
           complain("the signal stack has changed");
}

static bool handlers(void)
{
    signal_state before;
    install_handlers();
    read_signal_state(&before);
    return right_on_device() && signal_state_is(&before);
}

static char *environment_as_text(void)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    require(stream != NULL, "memory");
    for (char **entry = environ; *entry; entry++)
        fprintf(stream, "%s\n", *entry);
    fclose(stream);
    return text;
}

static bool environment(void)
{
    char *before = environment_as_text();
    const bool right = right_on_device();
    char *after = environment_as_text();
    size_t line = 0;
    for (size_t i = 0; before[i] && before[i] == after[i]; i++)
        line = before[i] == '\n' ? i + 1 : line;
    const bool same =
        strcmp(before, after) == 0 ||
        complain("the environment differs at %.*s", (int)strcspn(after + line, "="), after + line);
    free(before);
    free(after);
    return right && same;
}

/* The data are small integers, so the arithmetic itself raises no exception. */
static bool call_keeps_thread_state(int rounding, int traps)
{
    const blas_case test = usual_case();
    blas_problem problem = problem_make(&test);
    blas_arguments arguments;
    problem_seal(&problem);
    arguments_of(&problem, &arguments);
    const any_function dgemm = find_function("cblas_dgemm");

    feclearexcept(FE_ALL_EXCEPT);
    fesetround(rounding);
    feenableexcept(traps);
    const int enabled = fegetexcept(); /* not every processor can trap */
    errno = EDOM;
    invoke(dgemm, &arguments);
    const int error = errno, raised = fetestexcept(FE_ALL_EXCEPT);
    const bool same_modes = fegetround() == rounding && fegetexcept() == enabled;
    fesetenv(FE_DFL_ENV);

    const bool right = oracle_check(&problem);
    problem_free(&problem);
    return right && (error == EDOM || complain("errno became %d", error)) &&
           (raised == 0 || complain("exception flags %#x were raised", (unsigned)raised)) &&
           (same_modes || complain("the rounding mode or the traps have changed"));
}

static bool thread_state(void)
{
    const call_counts before = count_calls();
    return call_keeps_thread_state(FE_TONEAREST, FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) &&
           call_keeps_thread_state(FE_TONEAREST, 0) &&
           calls_since(before, (call_counts){.device = 2}) && call_keeps_thread_state(FE_UPWARD, 0);
}

const scenario state_scenarios[] = {
    {"handlers", handlers}, {"environment", environment}, {"errno-and-fenv", thread_state}, {0}};
