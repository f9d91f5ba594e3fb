/* The macros through which a profile's parameters reach the kernels' compiler. */
#ifndef SHUNTBLAS_PROFILE_MACROS_H
#define SHUNTBLAS_PROFILE_MACROS_H

#include "profile/kernel.h"

enum { MOST_MODULE_MACROS = 32 };

struct macro {
    const char *name; /* NULL ends a list */
    int64_t value;
};

/* Fills a list for the level-3 kernels. It leaves out DOUBLE_PRECISION and COMPLEX, which every
   program has. */
void kernel_macros(const struct kernel_code *code, enum precision precision,
                   const struct traits *traits, struct macro macros[MOST_MODULE_MACROS]);

#endif
