/* A CPU BLAS, as seen through one spelling of its names. */
#ifndef SHUNTBLAS_CPU_LIBRARY_H
#define SHUNTBLAS_CPU_LIBRARY_H

#include "matrix/call.h"

typedef void (*blas_function)(void);

/* The CBLAS name of dgemm is PREFIX cblas_dgemm SUFFIX. A suffix promises 64-bit integers. */
struct spelling {
    const char *prefix, *suffix;
};

enum integer_width { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 };

struct routine_address {
    _Atomic(blas_function) function;
    _Atomic bool is_cblas;
};

struct cpu_library {
    struct cpu_library *next;
    void *handle;
    char *path;
    struct spelling spelling;
    enum integer_width width;
    int (*count_threads)(void);
    struct routine_address routines[PRECISION_COUNT][ROUTINE_COUNT];
};

/* The library that defines `symbol`, kept loaded for good. NULL if memory is short. */
struct cpu_library *cpu_library_of(void *symbol, struct spelling spelling);

/* How many threads it would use now. */
int cpu_library_threads(const struct cpu_library *library);

/* Under its Fortran name if it has one, since CBLAS names may lead back to our Fortran entry
   points. NULL if the library lacks the routine. */
const struct routine_address *cpu_library_routine(struct cpu_library *library,
                                                  enum precision precision, enum routine routine);

#endif
