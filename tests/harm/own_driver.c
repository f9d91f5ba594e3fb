/* Programs that use OpenCL or CUDA themselves. Each keeps a value on a device across our calls. */
#include "scenario.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

static const int kept_value = 0x5eed;

static void load(const char *library)
{
    if (!dlopen(library, RTLD_NOW | RTLD_GLOBAL))
        skip_scenario(dlerror());
}

/* The program's own driver would be of no use to a forked child, but a server's is. */
static bool calls_beside_started_driver(void)
{
    return child_succeeds(start_child(right_on_device)) && right_on_device();
}

static cl_device_id any_opencl_device(void)
{
    enum { MOST_PLATFORMS = 8 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    ((cl_api_clGetPlatformIDs)find_function("clGetPlatformIDs"))(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; !device && i < count && i < MOST_PLATFORMS; i++)
        ((cl_api_clGetDeviceIDs)find_function("clGetDeviceIDs"))(platforms[i], CL_DEVICE_TYPE_ALL,
                                                                 1, &device, NULL);
    require(device != NULL, "an OpenCL device");
    return device;
}

static bool own_opencl(void)
{
    load("libOpenCL.so.1");
    cl_device_id device = any_opencl_device();
    const cl_icd_dispatch *cl = *(const cl_icd_dispatch **)device; /* every ICD object begins so */
    cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
    int value = kept_value;
    cl_mem buffer = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    require(buffer != NULL, "an OpenCL buffer");

    const bool right = calls_beside_started_driver();
    value = 0;
    cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    cl->clReleaseMemObject(buffer);
    cl->clReleaseCommandQueue(queue);
    cl->clReleaseContext(context);
    return right && (value == kept_value || complain("the program's buffer was lost")) &&
           right_on_device();
}

/* CUDA's driver interface, in which 0 means success. */
static bool own_cuda(void)
{
    void *context = NULL, *current = NULL;
    uint64_t buffer = 0;
    int value = 0;
    load("libcuda.so.1");
    if (((int (*)(unsigned))find_function("cuInit"))(0) ||
        ((int (*)(void **, unsigned, int))find_function("cuCtxCreate_v2"))(&context, 0, 0))
        skip_scenario("CUDA has no device");
    ((int (*)(uint64_t *, size_t))find_function("cuMemAlloc_v2"))(&buffer, sizeof value);
    ((int (*)(uint64_t, const void *, size_t))find_function("cuMemcpyHtoD_v2"))(buffer, &kept_value,
                                                                                sizeof value);

    const bool right = calls_beside_started_driver();
    ((int (*)(void **))find_function("cuCtxGetCurrent"))(&current);
    ((int (*)(void *, uint64_t, size_t))find_function("cuMemcpyDtoH_v2"))(&value, buffer,
                                                                          sizeof value);
    ((int (*)(void *))find_function("cuCtxDestroy_v2"))(context);
    return right && (current == context || complain("the thread's CUDA context was changed")) &&
           (value == kept_value || complain("the program's buffer was lost")) && right_on_device();
}

const scenario own_driver_scenarios[] = {{"own-opencl", own_opencl}, {"own-cuda", own_cuda}, {0}};
