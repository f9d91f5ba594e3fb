#include "server/inventory.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/settings.h"
#include "base/text.h"
#include "server/compute_mode.h"
#include "server/describe.h"

#include <stdio.h>

static struct {
    pthread_mutex_t lock;
    bool has_platforms, has_gpu, has_cpu_platforms;
    cl_platform_id platforms[MOST_PLATFORMS];
    struct inventory inventory;
    struct context contexts[MOST_LISTED_DEVICES];
} machine = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void note_problem(const char *problem)
{
    snprintf(machine.inventory.problem, sizeof machine.inventory.problem, "%s", problem);
}

static void list_devices(cl_platform_id platform, const char *name)
{
    struct inventory *const inventory = &machine.inventory;
    cl_device_id ids[MOST_LISTED_DEVICES];
    cl_uint count = 0;
    if (opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_LISTED_DEVICES, ids, &count))
        return;
    for (int i = 0;
         i < smaller(count, MOST_LISTED_DEVICES) && inventory->device_count < MOST_LISTED_DEVICES;
         i++) {
        const int index = inventory->device_count;
        struct listed_device *const device = &inventory->devices[index];
        *device = (struct listed_device){.index = index};
        if (!*name || !describe_device(ids[i], name, &device->traits)) {
            note_problem("the OpenCL driver fails to describe its devices");
            continue;
        }
        const int64_t memory = settings_get()->memory;
        machine.contexts[index] = (struct context){
            index, ids[i], NULL, memory ? memory : default_budget(&device->traits)};
        inventory->device_count++;
        machine.has_gpu |= !device->traits.is_cpu;
    }
}

static bool is_known_for_cpus(const char *platform)
{
    return text_contains(platform, "Portable Computing Language") ||
           text_equals(platform, "Intel(R) OpenCL") || text_contains(platform, "CPU Runtime");
}

static void list_devices_of_platforms(bool for_cpus)
{
    for (int i = 0; i < machine.inventory.platform_count; i++)
        if (is_known_for_cpus(machine.inventory.platforms[i]) == for_cpus)
            list_devices(machine.platforms[i], machine.inventory.platforms[i]);
}

static void list_platforms(void)
{
    const char *const problem = opencl_load();
    cl_uint count = 0;
    if (problem || opencl.clGetPlatformIDs(MOST_PLATFORMS, machine.platforms, &count)) {
        note_problem(problem ? problem : "the OpenCL platforms cannot be listed");
        return;
    }
    machine.inventory.platform_count = (int)smaller(count, MOST_PLATFORMS);
    for (int i = 0; i < machine.inventory.platform_count; i++)
        describe_platform(machine.platforms[i], machine.inventory.platforms[i]);
    list_devices_of_platforms(false);
}

static void list(bool everything)
{
    if (!machine.has_platforms)
        list_platforms();
    machine.has_platforms = true;
    if (!machine.has_cpu_platforms && (everything || !machine.has_gpu)) {
        list_devices_of_platforms(true);
        machine.has_cpu_platforms = true;
    }
}

void inventory_take(bool everything, struct inventory *copy)
{
    pthread_mutex_lock(&machine.lock);
    list(everything);
    *copy = machine.inventory;
    pthread_mutex_unlock(&machine.lock);
}

static bool make_context(const struct channel_request *request, struct fault *fault)
{
    struct context *const context = &machine.contexts[request->device];
    const struct identity *const identity =
        &machine.inventory.devices[request->device].traits.identity;
    if (request->device >= machine.inventory.device_count ||
        hash_text(0, identity->name) != request->name_hash)
        return succeeded(fault, CL_DEVICE_NOT_AVAILABLE, "making a context");
    if (context->handle)
        return true;
    if (!request->may_take_exclusive_card && text_contains(identity->vendor, "NVIDIA") &&
        any_card_is_exclusive()) {
        *fault = (struct fault){
            FAULT_OTHER, "it is in exclusive-process mode; it is taken only if SHUNTBLAS_DEVICE "
                         "names it and the program has not loaded CUDA or OpenCL"};
        return false;
    }
    cl_int code;
    context->handle = opencl.clCreateContext(NULL, 1, &context->device, NULL, NULL, &code);
    return succeeded(fault, code, "making a context");
}

const struct context *inventory_context(const struct channel_request *request, struct fault *fault)
{
    pthread_mutex_lock(&machine.lock);
    /* The client may know the device from a server that has since died. */
    list(false);
    list(request->device >= machine.inventory.device_count);
    const bool is_made = make_context(request, fault);
    pthread_mutex_unlock(&machine.lock);
    return is_made ? &machine.contexts[request->device] : NULL;
}
