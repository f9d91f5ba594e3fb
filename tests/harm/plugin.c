/* A plug-in whose constructor makes a large call, while dlopen holds the loader's lock. */
#include "support/oracle.h"

#include <stdlib.h>

__attribute__((constructor)) static void multiply(void)
{
    const blas_case test = square_case("dgemm", 200);
    if (!oracle_run_on_device(&test))
        _Exit(EXIT_FAILURE);
}
