/* The CPU BLAS and the device that the subcommands work with. */
#ifndef SHUNTBLAS_TOOL_MACHINE_H
#define SHUNTBLAS_TOOL_MACHINE_H

#include "cpu/library.h"
#include "device/device_set.h"

/* The one that a program with no BLAS of its own would get, or NULL. */
struct cpu_library *machine_cpu_blas(void);

/* As machine_cpu_blas, but ends the process in place of returning NULL. */
struct cpu_library *machine_require_cpu_blas(void);

/* The first of the devices that gpu mode uses. Ends the process if there is none. */
struct device *machine_require_device(void);

#endif
