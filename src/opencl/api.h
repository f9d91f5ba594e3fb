/* OpenCL, reached through an ICD loader that is opened on first need. */
#ifndef SHUNTBLAS_OPENCL_API_H
#define SHUNTBLAS_OPENCL_API_H

#include <CL/cl.h>
#include <stdbool.h>

#define OPENCL_FUNCTIONS(EACH)                                                                     \
    EACH(clBuildProgram)                                                                           \
    EACH(clCreateBuffer)                                                                           \
    EACH(clCreateCommandQueue)                                                                     \
    EACH(clCreateContext)                                                                          \
    EACH(clCreateImage)                                                                            \
    EACH(clCreateKernel)                                                                           \
    EACH(clCreateProgramWithSource)                                                                \
    EACH(clEnqueueCopyBuffer)                                                                      \
    EACH(clEnqueueMapBuffer)                                                                       \
    EACH(clEnqueueNDRangeKernel)                                                                   \
    EACH(clEnqueueReadBuffer)                                                                      \
    EACH(clEnqueueUnmapMemObject)                                                                  \
    EACH(clEnqueueWriteBuffer)                                                                     \
    EACH(clFinish)                                                                                 \
    EACH(clFlush)                                                                                  \
    EACH(clGetDeviceIDs)                                                                           \
    EACH(clGetDeviceInfo)                                                                          \
    EACH(clGetEventInfo)                                                                           \
    EACH(clGetPlatformIDs)                                                                         \
    EACH(clGetPlatformInfo)                                                                        \
    EACH(clGetProgramBuildInfo)                                                                    \
    EACH(clReleaseCommandQueue)                                                                    \
    EACH(clReleaseContext)                                                                         \
    EACH(clReleaseEvent)                                                                           \
    EACH(clReleaseKernel)                                                                          \
    EACH(clReleaseMemObject)                                                                       \
    EACH(clReleaseProgram)                                                                         \
    EACH(clSetKernelArg)

struct opencl {
#define DECLARE(function) __typeof__(function) *(function);
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Valid once opencl_load has succeeded. */
extern struct opencl opencl;

/* Returns NULL, or why OpenCL is not to be had. */
const char *opencl_load(void);

/* The first thing that went wrong in a piece of work. */
struct fault {
    cl_int code; /* CL_SUCCESS while all is well */
    const char *doing;
};

/* Notes `code` unless there is a fault already. Returns whether `code` is success. */
bool succeeded(struct fault *fault, cl_int code, const char *doing);

bool fault_is_lack_of_memory(const struct fault *fault);

const char *fault_name(const struct fault *fault);

/* Whether a command has ended well; the event is then released and cleared. No event counts as
   ended. Errors come late, as a negative status, and end up in `fault`. */
bool event_ended(cl_event *event, struct fault *fault, const char *doing);

void event_release(cl_event *event);

#endif
