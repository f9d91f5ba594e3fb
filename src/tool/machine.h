/* The CPU BLAS and the device that the subcommands work with. */
#ifndef SHUNTBLAS_TOOL_MACHINE_H
#define SHUNTBLAS_TOOL_MACHINE_H

#include "cpu/library.h"
#include "opencl/selection.h"

/* The one that a program with no BLAS of its own would get, or NULL. */
struct cpu_library *machine_cpu_blas(void);

/* As machine_cpu_blas, but ends the process in place of returning NULL. */
struct cpu_library *machine_require_cpu_blas(void);

/* The devices that gpu mode uses. Starts the drivers. */
struct selection machine_devices(void);

/* The first of those. Ends the process if there is none. */
const struct listed_device *machine_require_device(void);

#endif
