#include "scenario.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 200 };

static char **arguments;
static int argument_count;

const char *text_argument(int index)
{
    require(index < argument_count, "another argument");
    return arguments[index];
}

long number_argument(int index)
{
    return strtol(text_argument(index), NULL, 10);
}

void skip_scenario(const char *reason)
{
    complain("%s", reason);
    exit(STATUS_SKIPPED);
}

blas_case usual_case(void)
{
    return square_case("dgemm", 200);
}

bool right_anywhere(void)
{
    const blas_case test = usual_case();
    return oracle_run(&test);
}

bool right_on_device(void)
{
    const blas_case test = usual_case();
    return oracle_run_on_device(&test);
}

bool right_off_device(void)
{
    const uint64_t before = read_counter(SHUNTBLAS_DEVICE_CALLS);
    return right_anywhere() &&
           (read_counter(SHUNTBLAS_DEVICE_CALLS) == before || complain("a device took the call"));
}

pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    require(pthread_create(&thread, NULL, body, argument) == 0, "a thread");
    return thread;
}

static void *call_for_ever(void *unused)
{
    (void)unused;
    while (right_anywhere())
        continue;
    _exit(EXIT_FAILURE);
}

void keep_calling(void)
{
    pthread_detach(start_thread(call_for_ever, NULL));
}

void await_device_call(void)
{
    for (const call_counts start = count_calls(); count_calls().device == 0;) {
        const call_counts now = count_calls();
        require(now.cpu + now.rescued == start.cpu + start.rescued, "a device");
        usleep(POLL_MICROSECONDS);
    }
    const uint64_t launches = read_counter(SHUNTBLAS_KERNEL_LAUNCHES);
    while (read_counter(SHUNTBLAS_KERNEL_LAUNCHES) == launches)
        sched_yield();
}

bool kill_server(void)
{
    return kill(the_server(), SIGKILL) == 0 && servers_end();
}

bool regains_device(void)
{
    return right_anywhere() && right_on_device();
}

pid_t start_child(bool (*body)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    require(child >= 0, "a child process");
    if (child == 0)
        exit(body() ? EXIT_SUCCESS : EXIT_FAILURE);
    return child;
}

bool child_succeeds(pid_t child)
{
    int status = 0;
    require(waitpid(child, &status, 0) == child, "a child's status");
    return status == 0 || complain("a child ended with wait status %#x", (unsigned)status);
}

int main(int argc, char **argv)
{
    static const scenario *const tables[] = {
        call_scenarios,       device_scenarios,     exit_scenarios,
        fork_scenarios,       interrupt_scenarios,  isolation_scenarios,
        lifetime_scenarios,   limit_scenarios,      memory_scenarios,
        own_driver_scenarios, state_scenarios,      sweep_scenarios,
        thread_scenarios,     two_device_scenarios, NULL};
    require(argc > 1, "the name of a scenario");
    arguments = argv + 2;
    argument_count = argc - 2;
    for (const scenario *const *table = tables; *table; table++)
        for (const scenario *entry = *table; entry->name; entry++)
            if (strcmp(entry->name, argv[1]) == 0)
                return entry->run() ? EXIT_SUCCESS : EXIT_FAILURE;
    complain("there is no scenario named %s", argv[1]);
    return EXIT_FAILURE;
}
