/* One shape, timed in each mode by the library's own routing. */
#ifndef SHUNTBLAS_TOOL_BENCH_ROW_H
#define SHUNTBLAS_TOOL_BENCH_ROW_H

#include "cpu/library.h"
#include "route/record.h"

struct row {
    struct shape shape;
    double cpu_seconds, auto_seconds;
    double gpu_seconds; /* NaN unless a device finished the calls */
    struct call_report automatic;
};

/* The medians of warm calls. */
struct row row_measure(const struct shape *shape, struct cpu_library *library);

#endif
