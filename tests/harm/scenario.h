/* Each scenario is one way to be a host program, and runs in a process of its own:

       scenarios NAME [ARGUMENT]...

   The exit status is 0 for success and STATUS_SKIPPED where the machine cannot stage it. */
#ifndef TESTS_HARM_SCENARIO_H
#define TESTS_HARM_SCENARIO_H

#include "processes.h"
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <pthread.h>
#include <sys/types.h>

enum { STATUS_SKIPPED = 77 };

typedef struct {
    const char *name;
    bool (*run)(void);
} scenario;

/* Each table ends with an entry that has no name. */
extern const scenario call_scenarios[], device_scenarios[], exit_scenarios[], fork_scenarios[],
    interrupt_scenarios[], isolation_scenarios[], lifetime_scenarios[], limit_scenarios[],
    memory_scenarios[], own_driver_scenarios[], state_scenarios[], sweep_scenarios[],
    thread_scenarios[], two_device_scenarios[];

/* The arguments after the name, counted from 0. Both end the program if that one is missing. */
const char *text_argument(int index);
long number_argument(int index);

_Noreturn void skip_scenario(const char *reason);

/* The product that scenarios use when any will do. */
blas_case usual_case(void);
bool right_anywhere(void);
bool right_on_device(void);
bool right_off_device(void);

pthread_t start_thread(void *(*body)(void *), void *argument);

/* Starts a thread that makes the usual call for ever, and ends the process on a wrong result. */
void keep_calling(void);

/* Waits until another thread is inside a device call, and has finished one before. */
void await_device_call(void);

/* Ends the only server by SIGKILL, and waits for that. */
bool kill_server(void);

/* After a lost connection one call may fall to the CPU, and the next must run on the device. */
bool regains_device(void);

/* The child runs `body` and leaves through exit. */
pid_t start_child(bool (*body)(void));
bool child_succeeds(pid_t child);

#endif
