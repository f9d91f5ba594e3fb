/* A plug-in whose constructor finds a 64-bit name, if anything exports it, and uses it. */
#define WIDE
#include "routines.h"

#include <stdlib.h>

void dgemm_64_(GEMM_PARAMETERS) __attribute__((weak));

__attribute__((constructor)) static void opening(void)
{
    if (dgemm_64_)
        MULTIPLY(dgemm_64_);
}
