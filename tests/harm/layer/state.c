#include "state.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* An empty file, once extended, reads as a record that is not set up. */
static struct {
    bool is_set_up;
    pthread_mutex_t lock;
    layer_state state;
} * shared;

static bool take_option(layer_options *next, const char *name, const char *value)
{
    const struct {
        const char *name;
        bool *flag;
        long *number;
        char *text;
        fault_kind fault;
    } known[] = {{"gpu", .flag = &next->gpu},
                 {"nvidia", .flag = &next->nvidia},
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
                 {"block", .number = &next->position, .fault = BLOCK},
                 {"crash", .number = &next->position, .fault = CRASH},
                 {"abort", .number = &next->position, .fault = ABORT},
                 {"exit", .number = &next->position, .fault = EXIT}};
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

static layer_options parse_options(const char *further)
{
    const char *standing = getenv("TEST_LAYER");
    layer_options next = {.device = -1};
    char text[512];
    snprintf(text, sizeof text, "%s,%s", standing ? standing : "", further);
    for (char *rest = text; rest;) {
        char *value = strsep(&rest, ",");
        const char *name = strsep(&value, "=");
        if (*name && !take_option(&next, name, value ? value : "")) {
            fprintf(stderr, "the test layer has no option '%s'\n", name);
            abort();
        }
    }
    return next;
}

/* The lock is robust, because a server may be killed while it holds it. */
static void set_up(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&shared->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    shared->state.options = parse_options("");
    shared->is_set_up = true;
}

static void map_state(void)
{
    const char *path = getenv("TEST_LAYER_FILE");
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : memfd_create("layer", MFD_CLOEXEC);
    if (file < 0 || flock(file, LOCK_EX) != 0 || ftruncate(file, sizeof *shared) != 0 ||
        (shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED) {
        perror("the test layer cannot map its state");
        _exit(EXIT_FAILURE);
    }
    if (!shared->is_set_up)
        set_up();
    flock(file, LOCK_UN);
    close(file);
}

layer_state *lock_state(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_state);
    if (pthread_mutex_lock(&shared->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&shared->lock);
    return &shared->state;
}

void unlock_state(void)
{
    pthread_mutex_unlock(&shared->lock);
}

layer_options options(void)
{
    const layer_options copy = lock_state()->options;
    unlock_state();
    return copy;
}

void set_options(const char *text)
{
    const layer_options next = parse_options(text);
    layer_state *state = lock_state();
    state->options = next;
    state->counts.calls = state->counts.faults = 0;
    state->counts.first_fault[0] = '\0';
    unlock_state();
}
