#include "plot.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MARKS = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t options_changed = PTHREAD_COND_INITIALIZER;
static layer_options chosen;
static layer_counts counts;
static struct {
    const void *object;
    fault_kind fault;
} marks[MOST_MARKS];

static bool take_option(layer_options *next, const char *name, const char *value)
{
    const struct {
        const char *name;
        bool *flag;
        long *number;
        char *text;
        fault_kind fault;
    } known[] = {{"gpu", .flag = &next->gpu},
                 {"no-fp64", .flag = &next->no_fp64},
                 {"no-rounding", .flag = &next->no_rounding},
                 {"flush", .flag = &next->flush},
                 {"lasting", .flag = &next->lasting},
                 {"shortage", .flag = &next->shortage},
                 {"drains", .flag = &next->drains},
                 {"all-arguments", .flag = &next->all_arguments},
                 {"memory", .number = &next->memory},
                 {"slow", .number = &next->slow},
                 {"bad-builds", .number = &next->bad_builds},
                 {"bad-programs", .number = &next->bad_programs},
                 {"spared", .number = &next->spared},
                 {"device", .number = &next->device},
                 {"kernel", .text = next->kernel},
                 {"call", .text = next->call},
                 {"fail", .number = &next->position, .fault = FAIL},
                 {"late", .number = &next->position, .fault = LATE},
                 {"stall", .number = &next->position, .fault = STALL},
                 {"block", .number = &next->position, .fault = BLOCK}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(known[i].name, name) != 0)
            continue;
        if (known[i].flag)
            *known[i].flag = true;
        if (known[i].number)
            *known[i].number = strtol(value, NULL, 10);
        if (known[i].text)
            snprintf(known[i].text, sizeof next->call, "%s", value);
        if (known[i].fault)
            next->fault = known[i].fault;
        return true;
    }
    return false;
}

void set_options(const char *text)
{
    layer_options next = {.device = -1};
    char copy[256];
    snprintf(copy, sizeof copy, "%s", text);
    for (char *rest = copy; rest;) {
        char *value = strsep(&rest, ",");
        const char *name = strsep(&value, "=");
        if (*name && !take_option(&next, name, value ? value : "")) {
            fprintf(stderr, "the test layer has no option '%s'\n", name);
            abort();
        }
    }
    pthread_mutex_lock(&lock);
    chosen = next;
    counts.calls = counts.faults = 0;
    counts.first_fault = NULL;
    pthread_cond_broadcast(&options_changed);
    pthread_mutex_unlock(&lock);
}

layer_options options(void)
{
    pthread_mutex_lock(&lock);
    const layer_options copy = chosen;
    pthread_mutex_unlock(&lock);
    return copy;
}

cl_int injected(void)
{
    return options().shortage ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_COMMAND_QUEUE;
}

layer_counts *open_books(void)
{
    pthread_mutex_lock(&lock);
    return &counts;
}

void close_books(void)
{
    pthread_mutex_unlock(&lock);
}

static bool is_counted(const char *function, cl_command_queue queue, const cl_event *event)
{
    return (event || (chosen.fault != LATE && chosen.fault != STALL)) &&
           (!chosen.call[0] || strcmp(chosen.call, function) == 0) &&
           (!chosen.drains || counts.faults == 0 || strcmp(function, "clFinish") != 0) &&
           (chosen.device < 0 || (queue && device_of(queue) == chosen.device));
}

fault_kind fate_of(const char *function, cl_command_queue queue, const cl_event *event)
{
    fault_kind fate = NO_FAULT;
    pthread_mutex_lock(&lock);
    counts.all_calls++;
    if (is_counted(function, queue, event) &&
        (++counts.calls == chosen.position || (chosen.lasting && counts.faults > 0))) {
        fate = chosen.fault;
        if (counts.faults++ == 0)
            counts.first_fault = function;
    }
    while (fate == BLOCK && chosen.fault == BLOCK)
        pthread_cond_wait(&options_changed, &lock);
    pthread_mutex_unlock(&lock);
    return fate == BLOCK ? NO_FAULT : fate;
}

bool fails(const char *function)
{
    return fate_of(function, NULL, NULL) == FAIL;
}

void *born(void *object)
{
    open_books()->objects += object != NULL;
    close_books();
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
    open_books()->objects--;
    close_books();
    return fails(function) ? injected() : status;
}

/* The place of an object's mark, or else a free place. */
static int place_of(const void *object)
{
    int vacant = -1;
    for (int i = 0; i < MOST_MARKS; i++) {
        if (marks[i].fault == NO_FAULT)
            vacant = i;
        else if (marks[i].object == object)
            return i;
    }
    if (vacant < 0)
        abort();
    return vacant;
}

void mark(const void *object, fault_kind fault)
{
    pthread_mutex_lock(&lock);
    const int place = place_of(object);
    marks[place].object = object;
    marks[place].fault = fault;
    pthread_mutex_unlock(&lock);
}

fault_kind mark_of(const void *object)
{
    pthread_mutex_lock(&lock);
    const fault_kind fault = marks[place_of(object)].fault;
    pthread_mutex_unlock(&lock);
    return fault;
}
