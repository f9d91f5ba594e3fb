/* Programs and kernels: builds that fail, and builds whose kernels are marked as faulty. */
#include "faults.h"

#include <stdio.h>
#include <string.h>

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status)
{
    return fails("clCreateProgramWithSource") ? refuse(status, injected())
                                              : created(driver->clCreateProgramWithSource(
                                                    context, count, sources, lengths, status));
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *given, void (*notify)(cl_program, void *), void *data)
{
    const layer_options chosen = options();
    const long build = ++lock_state()->counts.builds;
    unlock_state();
    if (fails("clBuildProgram"))
        return injected();
    if (build <= chosen.bad_builds)
        return CL_BUILD_PROGRAM_FAILURE;
    mark(program, build > chosen.spared && build <= chosen.bad_programs ? FAIL : NO_FAULT);
    char flags[4096];
    snprintf(flags, sizeof flags, "%s%s", given ? given : "",
             chosen.flush ? " -cl-denorms-are-zero" : "");
    return driver->clBuildProgram(program, count, devices, flags, notify, data);
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *needed)
{
    return fails("clGetProgramBuildInfo")
               ? injected()
               : driver->clGetProgramBuildInfo(program, device, name, size, value, needed);
}

static cl_int release_program(cl_program program)
{
    mark(program, NO_FAULT);
    return released("clReleaseProgram", driver->clReleaseProgram(program));
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    if (fails("clCreateKernel"))
        return refuse(status, injected());
    const layer_options chosen = options();
    cl_kernel kernel = created(driver->clCreateKernel(program, name, status));
    if (!chosen.kernel[0] || strcmp(chosen.kernel, name) == 0)
        mark(kernel, mark_of(program));
    return kernel;
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                size_t size, void *value, size_t *needed)
{
    return index == 0 && fails("clGetKernelArgInfo")
               ? injected()
               : driver->clGetKernelArgInfo(kernel, index, name, size, value, needed);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return (index == 0 || options().all_arguments) && fails("clSetKernelArg")
               ? injected()
               : driver->clSetKernelArg(kernel, index, size, value);
}

static cl_int release_kernel(cl_kernel kernel)
{
    mark(kernel, NO_FAULT);
    return released("clReleaseKernel", driver->clReleaseKernel(kernel));
}

void wrap_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_program;
    table->clBuildProgram = build_program;
    table->clGetProgramBuildInfo = get_build_info;
    table->clReleaseProgram = release_program;
    table->clCreateKernel = create_kernel;
    table->clGetKernelArgInfo = get_argument_info;
    table->clSetKernelArg = set_argument;
    table->clReleaseKernel = release_kernel;
}
