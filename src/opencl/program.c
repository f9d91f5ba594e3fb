#include "opencl/program.h"

#include "base/embedded.h"
#include "base/log.h"
#include "profile/macros.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *kernel_file(const char *name)
{
    return embedded_text(embedded_kernels, name);
}

char *program_source(const struct kernel_code *code)
{
    const char *const family = kernel_family(code)->files[0];
    return text_format("%s\n%s\n%s\n%s\n%s\n%s", kernel_file("common.cl"), kernel_file(family),
                       kernel_file("pack.cl"), kernel_file("direct.cl"), kernel_file("sum.cl"),
                       kernel_file("solve.cl"));
}

char *program_options(const struct kernel_code *code, enum precision precision,
                      const struct traits *traits)
{
    struct macro macros[MOST_MODULE_MACROS + 2] = {
        {"DOUBLE_PRECISION", real_precision(precision) == DOUBLE},
        {"COMPLEX", is_complex(precision)}};
    kernel_macros(code, precision, traits, macros + 2);
    char options[1024];
    /* Without -w, some compilers count their warnings on the program's standard error. The
       source is OpenCL C 1.1, but saying so would make NVIDIA refuse the option for division. */
    int length = snprintf(options, sizeof options, "-w%s",
                          traits->divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    for (int i = 0; macros[i].name; i++)
        length += snprintf(options + length, sizeof options - (size_t)length, " -D%s=%" PRId64,
                           macros[i].name, macros[i].value);
    return strdup(options);
}

static void log_complaints(cl_program program, cl_device_id device)
{
    size_t size = 0;
    opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log)
        opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    for (char *rest = log; rest && *rest;)
        log_line(LOG_DEBUG, "compiler: %s", strsep(&rest, "\n"));
    free(log);
}

bool build_kernels(cl_context context, cl_device_id device, const char *source, const char *options,
                   int count, const char *const *names, cl_kernel *kernels, struct fault *fault)
{
    const char *const doing = "building a kernel";
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    cl_program program = source && options
                             ? opencl.clCreateProgramWithSource(context, 1, &source, NULL, &code)
                             : NULL;
    if (!succeeded(fault, code, doing))
        return false;
    code = opencl.clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        log_complaints(program, device);
    for (int i = 0; i < count && code == CL_SUCCESS; i++)
        kernels[i] = opencl.clCreateKernel(program, names[i], &code);
    opencl.clReleaseProgram(program); /* its kernels keep it alive */
    return succeeded(fault, code, doing);
}

bool program_build(struct program *program, cl_context context, const struct listed_device *device,
                   struct fault *fault)
{
    static const char *const names[KERNEL_COUNT] = {"pack_left", "pack_right", "multiply",
                                                    "direct",    "sum_planes", "solve"};
    char *const source = program_source(&program->code);
    char *const options = program_options(&program->code, program->precision, &device->traits);
    const bool built = build_kernels(context, device->id, source, options, KERNEL_COUNT, names,
                                     program->kernels, fault);
    free(source);
    free(options);
    return built;
}

void program_release(struct program *program)
{
    for (int i = 0; i < KERNEL_COUNT; i++) {
        if (program->kernels[i])
            opencl.clReleaseKernel(program->kernels[i]);
        program->kernels[i] = NULL;
    }
}
