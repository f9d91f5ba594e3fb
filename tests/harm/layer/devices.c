/* Platforms and devices, and what they claim to be. */
#include "faults.h"

#include <stdio.h>

static cl_int get_platforms(cl_uint most, cl_platform_id *platforms, cl_uint *count)
{
    return fails("clGetPlatformIDs") ? injected()
                                     : driver->clGetPlatformIDs(most, platforms, count);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *needed)
{
    return fails("clGetPlatformInfo")
               ? injected()
               : driver->clGetPlatformInfo(platform, name, size, value, needed);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint most,
                          cl_device_id *devices, cl_uint *count)
{
    if (options().gpu && (type & CL_DEVICE_TYPE_GPU))
        type = CL_DEVICE_TYPE_ALL;
    return fails("clGetDeviceIDs") ? injected()
                                   : driver->clGetDeviceIDs(platform, type, most, devices, count);
}

static cl_bitfield disguised(cl_device_info name, cl_bitfield truth)
{
    const layer_options chosen = options();
    if (name == CL_DEVICE_TYPE)
        return chosen.gpu ? CL_DEVICE_TYPE_GPU : truth;
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && chosen.no_fp64)
        return 0;
    const cl_bitfield hidden =
        (chosen.flush ? CL_FP_DENORM : 0) | (chosen.no_rounding ? CL_FP_ROUND_TO_NEAREST : 0);
    return truth & ~hidden;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *needed)
{
    if (fails("clGetDeviceInfo"))
        return injected();
    const cl_int status = driver->clGetDeviceInfo(device, name, size, value, needed);
    if (status == CL_SUCCESS && value &&
        (name == CL_DEVICE_TYPE || name == CL_DEVICE_SINGLE_FP_CONFIG ||
         name == CL_DEVICE_DOUBLE_FP_CONFIG))
        *(cl_bitfield *)value = disguised(name, *(cl_bitfield *)value);
    if (status == CL_SUCCESS && value && name == CL_DEVICE_VENDOR && options().nvidia)
        snprintf(value, size, "NVIDIA");
    return status;
}

long device_of(cl_command_queue queue)
{
    cl_device_id device = NULL, devices[LAYER_DEVICES] = {0};
    cl_platform_id platform = NULL;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, LAYER_DEVICES, devices, NULL);
    long index = LAYER_DEVICES - 1;
    while (index > 0 && devices[index] != device)
        index--;
    return index;
}

void wrap_devices(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = get_platforms;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_device_info;
}
