#include "route/fleet.h"

#include "base/log.h"
#include "opencl/selection.h"
#include "opencl/surroundings.h"

static struct fleet fleet;
static pthread_once_t opening = PTHREAD_ONCE_INIT;
static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_touched, is_open;

static void open_devices(void)
{
    const nanoseconds start = clock_now();
    const char *const wanted = settings_get()->device;
    const struct inventory *const inventory = inventory_take(wanted != NULL);
    const struct local_rank rank = node_local_rank();
    const struct selection selection = select_devices(inventory, wanted, rank);
    log_line(LOG_DEBUG, "local rank %d of %d takes %d of %d devices (%s) and %d cores", rank.index,
             rank.count, selection.count, inventory->device_count, wanted ? wanted : "the best",
             node_cores());
    for (int i = 0; i < selection.count; i++)
        if ((fleet.devices[fleet.count] =
                 device_open(selection.devices[i], selection.ranks_per_device)))
            fleet.count++;
    fleet.problem = selection.count      ? "no thread can be started"
                    : inventory->problem ? inventory->problem
                                         : "no OpenCL device was found";
    fleet.opening_seconds = seconds_since(start);
    is_open = true;
}

struct fleet *fleet_open(void)
{
    is_touched = true;
    if (!is_open)
        pthread_once(&opening, open_devices);
    return &fleet;
}

struct fleet *fleet_if_open(void)
{
    return is_open ? &fleet : NULL;
}

void fleet_lock(void)
{
    pthread_mutex_lock(&in_use);
}

void fleet_unlock(void)
{
    pthread_mutex_unlock(&in_use);
}

void fleet_warm_up(enum precision precision, bool also_cpus)
{
    fleet_open();
    fleet_lock();
    for (int i = 0; i < fleet.count; i++) {
        struct device *const device = fleet.devices[i];
        if (device->listed->traits.is_cpu && !also_cpus)
            continue;
        const nanoseconds start = clock_now();
        device_connect(device);
        fleet.opening_seconds += seconds_since(start);
        device_warm_up(device, precision);
    }
    fleet_unlock();
}

static void *warm_up(void *precision)
{
    fleet_warm_up((enum precision)(uintptr_t)precision, false);
    return NULL;
}

/* If no thread can be had, the call that needs the devices does the work itself. */
void fleet_warm_up_in_background(enum precision precision)
{
    is_touched = true;
    if (!surroundings_forbid_threads())
        thread_start(warm_up, (void *)(uintptr_t)precision, "shuntblas-warm");
}

enum reason fleet_takers(const struct call *call, bool also_cpus, enum reason if_any,
                         bool takes[MOST_DEVICES])
{
    enum reason reason = REASON_NO_DEVICE;
    for (int i = 0; i < MOST_DEVICES; i++) {
        const struct device *const device = i < fleet_open()->count ? fleet.devices[i] : NULL;
        const bool is_there =
            device && !device->is_dropped && (also_cpus || !device->listed->traits.is_cpu);
        takes[i] = is_there && device_takes(device, call);
        if (is_there && reason != if_any)
            reason = takes[i] ? if_any : REASON_PRECISION;
    }
    return reason;
}

enum outcome fleet_run(const struct call *call, const struct lineup *lineup,
                       struct cpu_library *cpu)
{
    struct team team = {.cpu = cpu};
    int64_t plans_before[MOST_DEVICES] = {0};
    fleet_lock();
    for (int i = 0; i < fleet.count; i++) {
        plans_before[i] = fleet.devices[i]->plans_done;
        if (lineup->shares[i] > 0) {
            team.members[team.size] = &fleet.devices[i]->executor;
            team.shares[team.size++] = lineup->shares[i];
        }
    }
    const enum outcome outcome = engine_run(call, &team);
    for (int i = 0; i < fleet.count; i++)
        fleet.calls[i] += fleet.devices[i]->plans_done != plans_before[i];
    fleet_unlock();
    return outcome;
}

void fleet_forget(void)
{
    if (!is_touched)
        return;
    pthread_mutex_init(&in_use, NULL);
    fleet.count = 0;
    fleet.problem = "OpenCL was started before this process was forked";
    is_open = true;
}
