/* CLBlast's GEMM with copies, as shipped, on the first GPU or else the first OpenCL device. The
   context and the device memory are kept between calls. */
#include "../support.h"
#include "backend.h"

#include <CL/cl.h>
#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define OPENCL(function) ((__typeof__(function) *)require_symbol(loader, #function))

/* The values of CLBlastLayout and CLBlastTranspose. */
enum { COLUMN_MAJOR = 102, TRANSPOSE_NO = 111, TRANSPOSE_YES, TRANSPOSE_CONJUGATE };
enum { MOST_PLATFORMS = 16 };

/* CLBlast takes its scalars by value, so each precision has a prototype of its own. */
#define GEMM_ROUTINE(type)                                                                         \
    int (*)(int, int, int, size_t, size_t, size_t, type, cl_mem, size_t, size_t, cl_mem, size_t,   \
            size_t, type, cl_mem, size_t, size_t, cl_command_queue *, cl_event *)

typedef struct {
    cl_mem memory;
    size_t capacity;
} device_buffer;

static void *loader, *library, *routine;
static cl_context context;
static cl_command_queue queue;
static device_buffer device_a, device_b, device_c;

static void require(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "%s failed with OpenCL status %d", what, status);
}

static cl_device_id find_device(cl_device_type type)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count;
    require(OPENCL(clGetPlatformIDs)(MOST_PLATFORMS, platforms, &count), "finding a platform");
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device;
        if (OPENCL(clGetDeviceIDs)(platforms[i], type, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    return NULL;
}

static void open_device(void)
{
    library = require_library("libclblast.so.1");
    loader = require_library("libOpenCL.so.1");
    cl_device_id device = find_device(CL_DEVICE_TYPE_GPU);
    if (!device)
        device = find_device(CL_DEVICE_TYPE_ALL);
    cl_int status;
    context = OPENCL(clCreateContext)(NULL, 1, &device, NULL, NULL, &status);
    require(status, "opening a device");
    queue = OPENCL(clCreateCommandQueue)(context, device, 0, &status);
    require(status, "making a queue");
}

static void reserve(device_buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->capacity)
        return;
    if (buffer->memory)
        OPENCL(clReleaseMemObject)(buffer->memory);
    cl_int status;
    buffer->memory = OPENCL(clCreateBuffer)(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    buffer->capacity = bytes;
    require(status, "allocating device memory");
}

static void prepare(const blas_call *call)
{
    if (call->family != GEMM)
        errx(EXIT_FAILURE, "CLBlast is timed on gemm only");
    if (!library)
        open_device();
    char name[16];
    snprintf(name, sizeof name, "CLBlast%cgemm", toupper(call->routine[0]));
    routine = require_symbol(library, name);
    reserve(&device_a, matrix_bytes(call, &call->a));
    reserve(&device_b, matrix_bytes(call, &call->b));
    reserve(&device_c, matrix_bytes(call, &call->c));
}

static int transpose(char flag)
{
    return flag == 'N' ? TRANSPOSE_NO : flag == 'T' ? TRANSPOSE_YES : TRANSPOSE_CONJUGATE;
}

static cl_int launch(const blas_call *call)
{
    const int ta = transpose(call->trans_a), tb = transpose(call->trans_b);
    const size_t m = (size_t)call->m, n = (size_t)call->n, k = (size_t)call->k;
    const size_t lda = (size_t)call->a.rows, ldb = (size_t)call->b.rows;
    cl_mem a = device_a.memory, b = device_b.memory, c = device_c.memory;
    const cl_double2 alpha = {{call->alpha, 0}}, beta = {{call->beta, 0}};
    const cl_float2 alpha32 = {{(float)call->alpha, 0}}, beta32 = {{(float)call->beta, 0}};
    switch (call->routine[0]) {
    case 's':
        return ((GEMM_ROUTINE(float))routine)(COLUMN_MAJOR, ta, tb, m, n, k, alpha32.s[0], a, 0,
                                              lda, b, 0, ldb, beta32.s[0], c, 0, m, &queue, NULL);
    case 'd':
        return ((GEMM_ROUTINE(double))routine)(COLUMN_MAJOR, ta, tb, m, n, k, alpha.s[0], a, 0, lda,
                                               b, 0, ldb, beta.s[0], c, 0, m, &queue, NULL);
    case 'c':
        return ((GEMM_ROUTINE(cl_float2))routine)(COLUMN_MAJOR, ta, tb, m, n, k, alpha32, a, 0, lda,
                                                  b, 0, ldb, beta32, c, 0, m, &queue, NULL);
    default:
        return ((GEMM_ROUTINE(cl_double2))routine)(COLUMN_MAJOR, ta, tb, m, n, k, alpha, a, 0, lda,
                                                   b, 0, ldb, beta, c, 0, m, &queue, NULL);
    }
}

static void upload(const blas_call *call, const matrix *x, const device_buffer *buffer)
{
    require(OPENCL(clEnqueueWriteBuffer)(queue, buffer->memory, CL_TRUE, 0, matrix_bytes(call, x),
                                         x->data, 0, NULL, NULL),
            "uploading");
}

static double run(const blas_call *call)
{
    upload(call, &call->a, &device_a);
    upload(call, &call->b, &device_b);
    if (call_reads_output(call))
        upload(call, &call->c, &device_c);
    require(OPENCL(clFinish)(queue), "uploading");
    const double start = now();
    require(launch(call), call->routine);
    require(OPENCL(clFinish)(queue), call->routine);
    const double kernel_seconds = now() - start;
    require(OPENCL(clEnqueueReadBuffer)(queue, device_c.memory, CL_TRUE, 0,
                                        matrix_bytes(call, &call->c), call->c.data, 0, NULL, NULL),
            "downloading");
    return kernel_seconds;
}

const backend clblast_backend = {"clblast", prepare, run};
