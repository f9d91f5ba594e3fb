#include "tool/machine.h"

#include "base/settings.h"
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

struct selection machine_devices(void)
{
    const char *const wanted = settings_get()->device;
    return select_devices(inventory_take(wanted != NULL), wanted, node_local_rank());
}

const struct listed_device *machine_require_device(void)
{
    const struct selection selection = machine_devices();
    if (selection.count > 0)
        return selection.devices[0];
    const char *const problem = inventory_take(false)->problem;
    quit(EXIT_FAILURE, "no OpenCL device was found%s%s", problem ? ": " : "",
         problem ? problem : "");
}
