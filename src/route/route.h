/* Decides where a call goes. It is either taken and finished, or left for the entry point to
   forward with its arguments untouched. */
#ifndef SHUNTBLAS_ROUTE_ROUTE_H
#define SHUNTBLAS_ROUTE_ROUTE_H

#include "matrix/arguments.h"
#include "route/record.h"

/* What must be remembered across a forwarded call. */
struct passage {
    bool is_open; /* whether route_forwarded is owed */
    bool is_in_load;
    struct call_report report;
};

/* Returns whether the call was taken. `library` is the caller's CPU BLAS, and may be NULL. */
bool route_call(const struct arguments *arguments, struct cpu_library *library, bool is_cblas,
                struct passage *passage);

void route_forwarded(const struct passage *passage);

#endif
