/* One client's kernel objects. OpenCL does not let threads share those. */
#ifndef SHUNTBLAS_SERVER_KERNELS_H
#define SHUNTBLAS_SERVER_KERNELS_H

#include "server/programs.h"

struct kernel {
    struct kernel *next;
    char name[KERNEL_NAME_SIZE];
    cl_kernel handle;
    uint64_t memory_parameters; /* a bit for each that takes a buffer */
};

struct client_program {
    struct shared_program *shared; /* NULL if the build failed */
    struct kernel *kernels;
};

/* Finds or makes the launch's kernel, and sets its arguments. Returns NULL with a fault. */
const struct kernel *kernel_prepare(struct client_program *program,
                                    const struct launch_command *launch,
                                    const cl_mem buffers[MOST_BUFFERS], struct fault *fault);

void client_program_release(struct client_program *program);

#endif
