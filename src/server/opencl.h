/* OpenCL, reached through an ICD loader that is opened on first need, so that the command also runs
   where there is none. */
#ifndef SHUNTBLAS_SERVER_OPENCL_H
#define SHUNTBLAS_SERVER_OPENCL_H

#include "protocol/channel.h"

#include <CL/cl.h>

#define OPENCL_FUNCTIONS(EACH)                                                                     \
    EACH(clBuildProgram)                                                                           \
    EACH(clCreateBuffer)                                                                           \
    EACH(clCreateCommandQueue)                                                                     \
    EACH(clCreateContext)                                                                          \
    EACH(clCreateImage)                                                                            \
    EACH(clCreateKernel)                                                                           \
    EACH(clCreateProgramWithSource)                                                                \
    EACH(clEnqueueMapBuffer)                                                                       \
    EACH(clEnqueueNDRangeKernel)                                                                   \
    EACH(clEnqueueReadBuffer)                                                                      \
    EACH(clEnqueueReadBufferRect)                                                                  \
    EACH(clEnqueueUnmapMemObject)                                                                  \
    EACH(clEnqueueWriteBuffer)                                                                     \
    EACH(clEnqueueWriteBufferRect)                                                                 \
    EACH(clFinish)                                                                                 \
    EACH(clFlush)                                                                                  \
    EACH(clGetDeviceIDs)                                                                           \
    EACH(clGetDeviceInfo)                                                                          \
    EACH(clGetEventInfo)                                                                           \
    EACH(clGetEventProfilingInfo)                                                                  \
    EACH(clGetKernelArgInfo)                                                                       \
    EACH(clGetPlatformIDs)                                                                         \
    EACH(clGetPlatformInfo)                                                                        \
    EACH(clGetProgramBuildInfo)                                                                    \
    EACH(clReleaseCommandQueue)                                                                    \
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

/* Returns NULL if there is a platform, or else why not. */
const char *opencl_load(void);

/* Notes an error in `fault`, unless one is there already. Returns whether `code` is success. */
bool succeeded(struct fault *fault, cl_int code, const char *doing);

#endif
