#include "opencl/inventory.h"

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/text.h"
#include "matrix/precision.h"
#include "opencl/driver_thread.h"
#include "opencl/surroundings.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

static struct inventory inventory;
static bool wants_everything;
static bool has_failed_query; /* about the device that is being described */

static const char *const query_problem = "the OpenCL driver fails to describe its devices";

/* Not knowing a property is an answer. After any other error, the device cannot be judged. */
static bool query(cl_device_id device, cl_device_info property, size_t size, void *value)
{
    const cl_int code = opencl.clGetDeviceInfo(device, property, size, value, NULL);
    has_failed_query |=
        code != CL_SUCCESS && code != CL_INVALID_VALUE && code != CL_INVALID_OPERATION;
    return code == CL_SUCCESS;
}

/* Properties are at most 64 bits wide and our targets little-endian. One that a device does not
   know reads as 0. */
static int64_t number_of(cl_device_id device, cl_device_info property)
{
    int64_t value = 0;
    return query(device, property, sizeof value, &value) ? value : 0;
}

static void keep_name(char name[NAME_SIZE], char *text)
{
    text_make_printable(text);
    snprintf(name, NAME_SIZE, "%s", text_trim(text));
}

static void name_of(cl_device_id device, cl_device_info property, char name[NAME_SIZE])
{
    char text[1024] = "";
    query(device, property, sizeof text - 1, text);
    keep_name(name, text);
}

static struct arithmetic arithmetic_of(cl_device_id device, cl_device_info property)
{
    const int64_t required = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    const int64_t offered = number_of(device, property);
    return (struct arithmetic){(offered & required) == required, offered & CL_FP_DENORM};
}

static bool describe(cl_device_id id, const char *platform, struct traits *traits)
{
    has_failed_query = false;
    struct identity *const identity = &traits->identity;
    snprintf(identity->platform, NAME_SIZE, "%s", platform);
    name_of(id, CL_DEVICE_VENDOR, identity->vendor);
    name_of(id, CL_DEVICE_NAME, identity->name);
    name_of(id, CL_DRIVER_VERSION, traits->driver);
    identity->compute_units = larger(number_of(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    if (text_contains(platform, "NVIDIA"))
        identity->compute_capability = 10 * number_of(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                       number_of(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    traits->is_cpu = number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    traits->shares_memory = number_of(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    traits->divides_exactly =
        number_of(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    traits->arithmetic[SINGLE] = arithmetic_of(id, CL_DEVICE_SINGLE_FP_CONFIG);
    traits->arithmetic[DOUBLE] = arithmetic_of(id, CL_DEVICE_DOUBLE_FP_CONFIG);
    traits->clock_mhz = number_of(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    traits->memory_bytes = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    traits->largest_buffer_bytes = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    traits->local_memory_bytes = number_of(id, CL_DEVICE_LOCAL_MEM_SIZE);
    traits->largest_group = number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (number_of(id, CL_DEVICE_IMAGE_SUPPORT)) {
        traits->image_width = number_of(id, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        traits->image_height = number_of(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    }
    return !has_failed_query;
}

static void leave_out(const char *what, const char *name, const char *problem)
{
    log_line(LOG_DEBUG, "leaving out the %s %s: %s", what, name, problem);
    inventory.problem = problem;
}

/* Returns whether the platform has a device that is not a CPU. */
static bool list_devices(cl_platform_id platform, const char *name)
{
    const char *const objection = *name ? surroundings_forbid_platform(name) : query_problem;
    if (objection) {
        leave_out("platform", name, objection);
        return false;
    }
    cl_device_id ids[MOST_LISTED_DEVICES];
    cl_uint count = 0;
    if (opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_LISTED_DEVICES, ids, &count))
        return false;
    bool has_gpu = false;
    for (cl_uint i = 0; i < count && inventory.device_count < MOST_LISTED_DEVICES; i++) {
        struct listed_device *const device = &inventory.devices[inventory.device_count];
        *device = (struct listed_device){.index = inventory.device_count, .id = ids[i]};
        if (!describe(ids[i], name, &device->traits)) {
            leave_out("device", device->traits.identity.name, query_problem);
            continue;
        }
        inventory.device_count++;
        has_gpu |= !device->traits.is_cpu;
    }
    return has_gpu;
}

static bool is_known_for_cpus(const char *platform)
{
    return text_contains(platform, "Portable Computing Language") ||
           text_equals(platform, "Intel(R) OpenCL") || text_contains(platform, "CPU Runtime");
}

static void list_platforms(void *unused)
{
    (void)unused;
    if ((inventory.problem = surroundings_forbid_drivers()) || (inventory.problem = opencl_load()))
        return;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (opencl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) || count == 0) {
        inventory.problem = "no OpenCL platform is installed";
        return;
    }
    inventory.platform_count = (int)smaller(count, MOST_PLATFORMS);
    bool has_gpu = false;
    for (int i = 0; i < inventory.platform_count; i++) {
        char text[1024] = "";
        opencl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof text - 1, text, NULL);
        keep_name(inventory.platforms[i], text);
        if (!is_known_for_cpus(inventory.platforms[i]))
            has_gpu |= list_devices(platforms[i], inventory.platforms[i]);
    }
    for (int i = 0; i < inventory.platform_count; i++)
        if (is_known_for_cpus(inventory.platforms[i]) && (wants_everything || !has_gpu))
            list_devices(platforms[i], inventory.platforms[i]);
}

const struct inventory *inventory_take(bool everything)
{
    static struct driver_thread thread;
    static struct inventory nothing;
    static const struct inventory *taken;
    if (taken)
        return taken;
    wants_everything = everything;
    if ((nothing.problem = surroundings_forbid_threads()))
        return taken = &nothing;
    nothing.problem = "no thread can be started";
    if (!driver_thread_start(&thread, NULL, NULL))
        return taken = &nothing;
    driver_thread_post(&thread, list_platforms, true);
    const enum task_end end = driver_thread_wait(&thread, SET_UP_PATIENCE);
    nothing.problem =
        end == TASK_HUNG ? "the OpenCL driver does not answer" : "the process is exiting";
    return taken = end == TASK_RAN ? &inventory : &nothing;
}
