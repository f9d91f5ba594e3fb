/* A CPU BLAS or LAPACK, as seen through one spelling of its names. It can be used for as long as
   the call that found it lasts. Only cpu_library_of may call the loader. */
#ifndef SHUNTBLAS_CPU_LIBRARY_H
#define SHUNTBLAS_CPU_LIBRARY_H

#include "cpu/lookup.h"
#include "cpu/name.h"
#include "cpu/width.h"
#include "matrix/call.h"

typedef void (*blas_function)(void);

struct routine_address {
    blas_function function;
    bool is_cblas;
};

struct cpu_library {
    struct cpu_library *next;
    char *path;
    const struct spelling *spelling;
    enum integer_width width;
    int (*count_threads)(void);
    struct routine_address routines[PRECISION_COUNT][ROUTINE_COUNT];
    struct object objects[PROVIDER_OBJECTS];
    _Atomic uint64_t generation; /* of the loaded objects, when it was last examined */
};

/* NULL if memory is short. */
struct cpu_library *cpu_library_of(const struct provider *provider,
                                   const struct spelling *spelling);

/* How many threads it would use now. */
int cpu_library_threads(const struct cpu_library *library);

/* Under its Fortran name if it has one, since CBLAS names may lead back to our Fortran entry
   points. NULL if the library lacks the routine. */
const struct routine_address *cpu_library_routine(const struct cpu_library *library,
                                                  enum precision precision, enum routine routine);

/* A Fortran routine such as "dlaed4", in the library or in the BLAS and LAPACK that it calls. NULL
   if they lack it. */
blas_function cpu_library_function(const struct cpu_library *library, const char *stem);

#endif
