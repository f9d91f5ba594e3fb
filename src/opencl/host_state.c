#include "opencl/host_state.h"

#include "base/thread.h"
#include "cpu/elf.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Nothing records who set a variable, so only those that drivers are known to set are put back.
   Some ICD loaders split their two lists in place, which cuts each off after its first item. */
static const char *const driver_variables[] = {"HWLOC_PLUGINS_PATH", "ZES_ENABLE_SYSMAN",
                                               "OCL_ICD_FILENAMES", "OPENCL_LAYERS"};

enum {
    VARIABLE_COUNT = sizeof driver_variables / sizeof *driver_variables,
    WATCH_MICROSECONDS = 1000
};

/* One record serves all threads: a second one could mistake a driver's change for the program's. */
struct host_state {
    pthread_mutex_t lock;
    unsigned users;
    bool watched;
    struct sigaction actions[NSIG];     /* the program's latest choice for each signal */
    char *values[VARIABLE_COUNT];       /* copies; NULL where unset */
    const char *places[VARIABLE_COUNT]; /* where the values stood in the environment */
};

static struct host_state process_state = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int is_driver_holding(struct dl_phdr_info *info, size_t size, void *code)
{
    static const char *const names[] = {
        "libLLVM",   "libclang-cpp", "libopencl-clang", "libpocl",          "libnvidia-",
        "libamdocl", "libamd_comgr", "libigc",          "libigdrcl",        "libintelocl",
        "libmali",   "liboclgrind",  "libMesaOpenCL",   "libRusticlOpenCL",
    };
    (void)size;
    const struct object object = object_of(info);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(object.path, names[i]))
            return object_holds(&object, code);
    return 0;
}

/* A handler is told by the object that holds its code. dladdr would wait for the driver's dlopen.
 */
static bool belongs_to_driver(const struct sigaction *action)
{
    return dl_iterate_phdr(is_driver_holding, (void *)action->sa_handler);
}

/* Notes the handlers that the program has installed, and takes out those of drivers. */
static void review_handlers(struct host_state *state)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction *wanted = &state->actions[number];
        struct sigaction found;
        struct sigaction displaced;
        if (sigaction(number, NULL, &found) != 0)
            continue;
        if (found.sa_handler == wanted->sa_handler || !belongs_to_driver(&found))
            *wanted = found;
        else if (sigaction(number, wanted, &displaced) == 0 &&
                 displaced.sa_handler != found.sa_handler)
            sigaction(number, &displaced, NULL); /* installed since the look; judged next time */
    }
}

/* One look at the end would lose a handler that the program installed and the driver then replaced,
   and would leave signals with the driver's handlers for the whole of its start-up. */
static void *watch_handlers(void *argument)
{
    struct host_state *state = argument;
    for (bool wanted = true; wanted;) {
        usleep(WATCH_MICROSECONDS);
        pthread_mutex_lock(&state->lock);
        wanted = state->watched = state->users > 0;
        if (wanted)
            review_handlers(state);
        pthread_mutex_unlock(&state->lock);
    }
    return NULL;
}

static void record(struct host_state *state)
{
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &state->actions[number]);
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const char *value = state->places[i] = getenv(driver_variables[i]);
        state->values[i] = value ? strdup(value) : NULL;
    }
}

/* Changing the environment races with the program's getenv, so do it only where it differs. */
static void restore_variables(struct host_state *state)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        char *const value = getenv(driver_variables[i]);
        const char *const before = state->values[i];
        const bool differs = value && (!before || strcmp(value, before) != 0);
        if (differs && !before)
            unsetenv(driver_variables[i]);
        else if (differs && value == state->places[i]) /* the program may hold this pointer */
            memcpy(value, before, strlen(before) + 1);
        else if (differs)
            setenv(driver_variables[i], before, 1);
        free(state->values[i]);
    }
}

struct host_state *host_state_save(void)
{
    struct host_state *state = &process_state;
    pthread_mutex_lock(&state->lock);
    if (state->users++ == 0)
        record(state);
    if (!state->watched)
        state->watched = thread_start(watch_handlers, state, "shuntblas-sig") == 0;
    pthread_mutex_unlock(&state->lock);
    return state;
}

void host_state_restore(struct host_state *saved)
{
    if (!saved)
        return;
    pthread_mutex_lock(&saved->lock);
    review_handlers(saved);
    if (--saved->users == 0)
        restore_variables(saved);
    pthread_mutex_unlock(&saved->lock);
}
