#include "server/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t find_memory_parameters(cl_kernel handle)
{
    uint64_t parameters = 0;
    cl_kernel_arg_address_qualifier space;
    for (cl_uint i = 0; i < MOST_PARAMETERS &&
                        !opencl.clGetKernelArgInfo(handle, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                                   sizeof space, &space, NULL);
         i++)
        parameters |= (uint64_t)(space != CL_KERNEL_ARG_ADDRESS_PRIVATE) << i;
    return parameters;
}

static cl_int find_kernel(struct client_program *program, const char name[KERNEL_NAME_SIZE],
                          const struct kernel **found)
{
    for (*found = program->kernels; *found; *found = (*found)->next)
        if (strcmp((*found)->name, name) == 0)
            return CL_SUCCESS;
    if (!program->shared)
        return CL_INVALID_PROGRAM;
    struct kernel *const kernel = malloc(sizeof *kernel);
    if (!kernel)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code;
    kernel->handle = opencl.clCreateKernel(program_handle(program->shared), name, &code);
    if (code) {
        free(kernel);
        return code;
    }
    memcpy(kernel->name, name, sizeof kernel->name);
    kernel->memory_parameters = find_memory_parameters(kernel->handle);
    kernel->next = program->kernels;
    *found = program->kernels = kernel;
    return CL_SUCCESS;
}

static cl_int set_arguments(const struct kernel *kernel, const struct launch_command *launch,
                            const cl_mem buffers[MOST_BUFFERS])
{
    /* A parameter that is not set would keep a buffer of an earlier job. */
    if (kernel->memory_parameters >> launch->parameter_count)
        return CL_INVALID_KERNEL_ARGS;
    const uint8_t *value = launch->values;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < launch->parameter_count && !code; i++) {
        const size_t size = launch->sizes[i];
        /* The driver would take a client's number for the address of a buffer. */
        if (size > 0 && kernel->memory_parameters >> i & 1)
            return CL_INVALID_ARG_VALUE;
        cl_double16 aligned[2];
        memcpy(aligned, value, size);
        code = size > 0
                   ? opencl.clSetKernelArg(kernel->handle, i, size, aligned)
                   : opencl.clSetKernelArg(kernel->handle, i, sizeof(cl_mem), &buffers[*value]);
        value += size > 0 ? size : 1;
    }
    return code;
}

const struct kernel *kernel_prepare(struct client_program *program,
                                    const struct launch_command *launch,
                                    const cl_mem buffers[MOST_BUFFERS], struct fault *fault)
{
    const struct kernel *kernel;
    cl_int code = find_kernel(program, launch->kernel, &kernel);
    if (!code)
        code = set_arguments(kernel, launch, buffers);
    if (!code)
        return kernel;
    char doing[KERNEL_NAME_SIZE + 32];
    snprintf(doing, sizeof doing, "preparing the kernel %s", launch->kernel);
    succeeded(fault, code, doing);
    return NULL;
}

void client_program_release(struct client_program *program)
{
    while (program->kernels) {
        struct kernel *const kernel = program->kernels;
        program->kernels = kernel->next;
        opencl.clReleaseKernel(kernel->handle);
        free(kernel);
    }
    if (program->shared)
        program_release(program->shared);
    program->shared = NULL;
}
