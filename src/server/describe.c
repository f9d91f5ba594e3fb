#include "server/describe.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "matrix/precision.h"

#include <CL/cl_ext.h>
#include <stdio.h>

struct inquiry {
    cl_device_id device;
    bool has_failed;
};

/* Not knowing a property is an answer. After any other error, the device cannot be judged. */
static bool query(struct inquiry *inquiry, cl_device_info property, size_t size, void *value)
{
    const cl_int code = opencl.clGetDeviceInfo(inquiry->device, property, size, value, NULL);
    inquiry->has_failed |=
        code != CL_SUCCESS && code != CL_INVALID_VALUE && code != CL_INVALID_OPERATION;
    return code == CL_SUCCESS;
}

/* Properties are at most 64 bits wide and our targets little-endian. One that a device does not
   know reads as 0. */
static int64_t number_of(struct inquiry *inquiry, cl_device_info property)
{
    int64_t value = 0;
    return query(inquiry, property, sizeof value, &value) ? value : 0;
}

static void keep_name(char name[NAME_SIZE], char *text)
{
    text_make_printable(text);
    snprintf(name, NAME_SIZE, "%s", text_trim(text));
}

static void name_of(struct inquiry *inquiry, cl_device_info property, char name[NAME_SIZE])
{
    char text[1024] = "";
    query(inquiry, property, sizeof text - 1, text);
    keep_name(name, text);
}

static struct arithmetic arithmetic_of(struct inquiry *inquiry, cl_device_info property)
{
    const int64_t required = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    const int64_t offered = number_of(inquiry, property);
    return (struct arithmetic){(offered & required) == required, offered & CL_FP_DENORM};
}

bool describe_device(cl_device_id id, const char *platform, struct traits *traits)
{
    struct inquiry inquiry = {.device = id};
    struct identity *const identity = &traits->identity;
    snprintf(identity->platform, NAME_SIZE, "%s", platform);
    name_of(&inquiry, CL_DEVICE_VENDOR, identity->vendor);
    name_of(&inquiry, CL_DEVICE_NAME, identity->name);
    name_of(&inquiry, CL_DRIVER_VERSION, traits->driver);
    identity->compute_units = larger(number_of(&inquiry, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    if (text_contains(platform, "NVIDIA"))
        identity->compute_capability =
            10 * number_of(&inquiry, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
            number_of(&inquiry, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    traits->is_cpu =
        number_of(&inquiry, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU || traits_are_of_emulator(traits);
    traits->shares_memory = number_of(&inquiry, CL_DEVICE_HOST_UNIFIED_MEMORY);
    traits->divides_exactly =
        number_of(&inquiry, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    traits->arithmetic[SINGLE] = arithmetic_of(&inquiry, CL_DEVICE_SINGLE_FP_CONFIG);
    traits->arithmetic[DOUBLE] = arithmetic_of(&inquiry, CL_DEVICE_DOUBLE_FP_CONFIG);
    traits->vector_width[SINGLE] = number_of(&inquiry, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    traits->vector_width[DOUBLE] = number_of(&inquiry, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
    traits->clock_mhz = number_of(&inquiry, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    traits->memory_bytes = number_of(&inquiry, CL_DEVICE_GLOBAL_MEM_SIZE);
    traits->largest_buffer_bytes = number_of(&inquiry, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    traits->local_memory_bytes = number_of(&inquiry, CL_DEVICE_LOCAL_MEM_SIZE);
    traits->largest_group = number_of(&inquiry, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (number_of(&inquiry, CL_DEVICE_IMAGE_SUPPORT)) {
        traits->image_width = number_of(&inquiry, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        traits->image_height = number_of(&inquiry, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    }
    return !inquiry.has_failed;
}

void describe_platform(cl_platform_id id, char name[NAME_SIZE])
{
    char text[1024] = "";
    opencl.clGetPlatformInfo(id, CL_PLATFORM_NAME, sizeof text - 1, text, NULL);
    keep_name(name, text);
}
