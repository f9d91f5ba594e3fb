/* The kernels for one precision and one set of parameters. */
#ifndef SHUNTBLAS_OPENCL_PROGRAM_H
#define SHUNTBLAS_OPENCL_PROGRAM_H

#include "opencl/inventory.h"
#include "profile/kernel.h"

/* Pixels in a row of the image family's packed factor: the least that OpenCL guarantees. */
enum { IMAGE_WIDTH = 2048, IMAGE_ROW_BYTES = IMAGE_WIDTH * 16 };

enum kernel_name {
    KERNEL_PACK_LEFT,
    KERNEL_PACK_RIGHT,
    KERNEL_MULTIPLY,
    KERNEL_DIRECT,
    KERNEL_SUM_PLANES,
    KERNEL_SOLVE,
    KERNEL_COUNT
};

struct program {
    enum precision precision;
    struct kernel_code code;
    cl_kernel kernels[KERNEL_COUNT];
};

/* What the compiler is given. Both are for the caller to free. */
char *program_source(const struct kernel_code *code);
char *program_options(const struct kernel_code *code, enum precision precision,
                      const struct traits *traits);

/* Builds any source and makes the named kernels. The compiler's complaints go to the debug log. */
bool build_kernels(cl_context context, cl_device_id device, const char *source, const char *options,
                   int count, const char *const *names, cl_kernel *kernels, struct fault *fault);

/* Fills in the kernels for the program's precision and code. */
bool program_build(struct program *program, cl_context context, const struct listed_device *device,
                   struct fault *fault);

void program_release(struct program *program);

#endif
