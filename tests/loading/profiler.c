/* Another preloaded library that wraps dgemm_. */
#include "routines.h"

#include <dlfcn.h>
#include <stdio.h>

void dgemm_(GEMM_PARAMETERS)
{
    puts("profiler");
    ((__typeof__(&dgemm_))dlsym(RTLD_NEXT, "dgemm_"))(GEMM_ARGUMENTS);
}
