#include "faults.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MARKS = 4096, BLOCKED_POLL_MICROSECONDS = 5000, DRIVER_EXIT_STATUS = 9 };

static pthread_mutex_t marks_lock = PTHREAD_MUTEX_INITIALIZER;
static int mark_count;
static struct {
    const void *object;
    fault_kind fault;
} marks[MOST_MARKS];

cl_int injected(void)
{
    return options().shortage ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_COMMAND_QUEUE;
}

static bool is_counted(const layer_state *state, const char *function, long device,
                       const cl_event *event)
{
    const layer_options *chosen = &state->options;
    return (event || (chosen->fault != LATE && chosen->fault != STALL)) &&
           (!chosen->call[0] || strcmp(chosen->call, function) == 0) &&
           (!chosen->drains || state->counts.faults == 0 || strcmp(function, "clFinish") != 0) &&
           (chosen->device < 0 || device == chosen->device);
}

static fault_kind count_call(const char *function, long device, const cl_event *event)
{
    fault_kind fault = NO_FAULT;
    layer_state *state = lock_state();
    layer_counts *counts = &state->counts;
    if (is_counted(state, function, device, event) &&
        (++counts->calls == state->options.position ||
         (state->options.lasting && counts->faults > 0))) {
        fault = state->options.fault;
        if (counts->faults++ == 0)
            snprintf(counts->first_fault, sizeof counts->first_fault, "%s", function);
    }
    unlock_state();
    return fault;
}

/* The handler goes first, since a sanitizer's would report the signal as a defect. */
static void die_of(int signal_number)
{
    sigset_t only;
    signal(signal_number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(signal_number);
}

fault_kind fault_of(const char *function, cl_command_queue queue, const cl_event *event)
{
    const fault_kind fault = count_call(function, queue ? device_of(queue) : -1, event);
    if (fault == CRASH || fault == ABORT)
        die_of(fault == CRASH ? SIGSEGV : SIGABRT);
    if (fault == EXIT)
        exit(DRIVER_EXIT_STATUS);
    while (fault == BLOCK && options().fault == BLOCK)
        usleep(BLOCKED_POLL_MICROSECONDS);
    return fault == BLOCK ? NO_FAULT : fault;
}

bool fails(const char *function)
{
    return fault_of(function, NULL, NULL) == FAIL;
}

void *created(void *object)
{
    lock_state()->counts.objects += object != NULL;
    unlock_state();
    return object;
}

void *refuse(cl_int *status, cl_int error)
{
    if (status)
        *status = error;
    return NULL;
}

cl_int released(const char *function, cl_int status)
{
    lock_state()->counts.objects--;
    unlock_state();
    return fails(function) ? injected() : status;
}

/* Gives mark_count for an object that has no mark. */
static int place_of(const void *object)
{
    int place = 0;
    while (place < mark_count && marks[place].object != object)
        place++;
    return place;
}

void mark(const void *object, fault_kind fault)
{
    pthread_mutex_lock(&marks_lock);
    const int place = place_of(object);
    if (place < mark_count)
        marks[place] = marks[--mark_count];
    if (fault != NO_FAULT) {
        if (mark_count == MOST_MARKS)
            abort();
        marks[mark_count].object = object;
        marks[mark_count++].fault = fault;
    }
    pthread_mutex_unlock(&marks_lock);
}

fault_kind mark_of(const void *object)
{
    pthread_mutex_lock(&marks_lock);
    const int place = place_of(object);
    const fault_kind fault = place < mark_count ? marks[place].fault : NO_FAULT;
    pthread_mutex_unlock(&marks_lock);
    return fault;
}
