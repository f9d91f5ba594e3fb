#include "tool/machine.h"

#include "cpu/binding.h"
#include "tool/command.h"

#include <stdlib.h>

struct cpu_library *machine_cpu_blas(void)
{
    const struct binding *const binding = binding_search("dgemm_", NULL, false);
    return binding ? binding->to.library : NULL;
}

struct cpu_library *machine_require_cpu_blas(void)
{
    struct cpu_library *const library = machine_cpu_blas();
    if (!library)
        quit(EXIT_FAILURE, "no CPU BLAS was found; install one, such as OpenBLAS, or name one in "
                           "SHUNTBLAS_CPU_BLAS");
    return library;
}

struct device *machine_require_device(void)
{
    const struct device_set *const set = device_set_open();
    if (set->count == 0)
        quit(EXIT_FAILURE, "no OpenCL device was found: %s", set->problem);
    return set->devices[0];
}
