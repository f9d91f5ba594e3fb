#include "device/device_set.h"

#include "base/log.h"
#include "base/undisturbed.h"
#include "device/selection.h"
#include "device/state.h"

#include <stdio.h>
#include <stdlib.h>

#define WARM_UP_CHECK_INTERVAL (20 * MILLISECOND)

static struct {
    pthread_mutex_t opening, in_use;
    atomic_bool is_open;
    struct device_set set;
    char problem[NAME_SIZE];
    double start_seconds;
} devices = {.opening = PTHREAD_MUTEX_INITIALIZER, .in_use = PTHREAD_MUTEX_INITIALIZER};

enum server_origin device_set_origin(void)
{
    return connection_origin();
}

static int64_t ask_for_warm_up(int topic)
{
    const int64_t connection =
        connection_tell(&(struct server_request){REQUEST_WARM_UP, .topic = topic});
    if (!connection)
        connection_status()->is_warm[topic] = true;
    return connection;
}

void device_set_warm_up(int topic)
{
    ask_for_warm_up(topic);
}

void device_set_warm_up_after_exit(int topic)
{
    connection_tell(&(struct server_request){REQUEST_WARM_UP_LATER, .topic = topic});
}

bool device_set_is_warm(int topic)
{
    return connection_status()->is_warm[topic];
}

void device_set_await_warm_up(int topic)
{
    if (device_set_is_warm(topic))
        return;
    const int64_t connection = ask_for_warm_up(topic);
    struct server_status *const status = connection_status();
    for (const nanoseconds start = clock_now(); clock_now() - start < SET_UP_PATIENCE;) {
        const unsigned seen = event_count_read(&status->changes);
        if (status->is_warm[topic] || !connection_is_alive(connection))
            break;
        if (!event_count_wait(&status->changes, seen, 0, WARM_UP_CHECK_INTERVAL))
            thread_state_allow_unhandled_signals();
    }
    connection_status()->is_warm[topic] = true;
}

/* Returns whether a server answered. */
static bool take_inventory(bool everything, struct inventory *inventory)
{
    const char *const problem =
        connection_ask(&(struct server_request){REQUEST_INVENTORY, .wants_everything = everything},
                       &(struct reply){.message = inventory, .size = sizeof *inventory});
    if (problem) {
        inventory->platform_count = inventory->device_count = 0;
        snprintf(inventory->problem, sizeof inventory->problem, "%s", problem);
    }
    return !problem;
}

void device_set_list_all(struct inventory *inventory)
{
    take_inventory(true, inventory);
}

static void open_devices(struct inventory *inventory)
{
    const char *const wanted = settings_get()->device;
    devices.set.has_answer = take_inventory(wanted != NULL, inventory);
    const struct local_rank rank = node_local_rank();
    const struct selection selection = select_devices(inventory, wanted, rank);
    log_line(LOG_DEBUG, "local rank %d of %d takes %d of %d devices (%s) and %d cores", rank.index,
             rank.count, selection.count, inventory->device_count, wanted ? wanted : "the best",
             node_cores());
    struct device_set *const set = &devices.set;
    for (int i = 0; i < selection.count; i++)
        if ((set->devices[set->count] =
                 device_create(selection.devices[i], selection.ranks_per_device, NULL)))
            set->count++;
    if (selection.spare && set->count == 1 &&
        (set->devices[1] = device_create(selection.spare, 1, set->devices[0])))
        set->count++;
    if (selection.count == 0) {
        snprintf(devices.problem, sizeof devices.problem, "%s",
                 *inventory->problem ? inventory->problem : "no platform lists a device");
        set->problem = devices.problem;
    }
}

const struct device_set *device_set_open(void)
{
    if (devices.is_open)
        return &devices.set;
    pthread_mutex_lock(&devices.opening);
    if (!devices.is_open) {
        /* The caller's stack may be too small for it. */
        struct inventory *const inventory = malloc(sizeof *inventory);
        devices.set = (struct device_set){.problem = "the host is out of memory"};
        if (inventory)
            open_devices(inventory);
        free(inventory);
        devices.is_open = true;
    }
    pthread_mutex_unlock(&devices.opening);
    return &devices.set;
}

const struct device_set *device_set_if_open(void)
{
    return devices.is_open ? &devices.set : NULL;
}

double device_set_start_seconds(void)
{
    return devices.start_seconds;
}

void device_set_open_in_server(int socket, nanoseconds server_start)
{
    connection_adopt(socket);
    const struct device_set *const set = device_set_open();
    for (int i = 0; i < set->count; i++)
        if (!device_traits(set->devices[i])->is_cpu && !set->devices[i]->stands_in_for)
            device_connect(set->devices[i]);
    devices.start_seconds = seconds_since(server_start);
}

void device_set_lock(void)
{
    if (pthread_mutex_trylock(&devices.in_use) == 0)
        return;
    thread_state_allow_unhandled_signals();
    pthread_mutex_lock(&devices.in_use);
}

void device_set_unlock(void)
{
    pthread_mutex_unlock(&devices.in_use);
}

void device_set_forget(void)
{
    pthread_mutex_init(&devices.opening, NULL);
    pthread_mutex_init(&devices.in_use, NULL);
    for (int i = 0; devices.is_open && i < devices.set.count; i++)
        device_forget_job(devices.set.devices[i]);
}

void device_set_start_for_descendants(void)
{
    if (!settings_get()->server && settings_get()->mode != SHUNTBLAS_MODE_CPU)
        connection_start_for_descendants();
}
