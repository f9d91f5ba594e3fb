/* MKL's other Fortran names, such as dgemm and DGEMM. A function of another library may have such a
   name and quite other arguments, so nothing is read until the callee is known. */
#ifndef SHUNTBLAS_ABI_BARE_NAMES_H
#define SHUNTBLAS_ABI_BARE_NAMES_H

#include "abi/trampoline.h"

blas_function choose_for_bare_name(const struct trampoline *trampoline, const void *return_address,
                                   const void *first, const void *second);

/* The usual entry point must be declared. */
#define BARE_NAME(name, usual)                                                                     \
    TRAMPOLINE(name, .choose = choose_for_bare_name, .usual_symbol = #usual,                       \
               .usual_entry = (blas_function)(usual))

#endif
