/* One shape, timed in each mode by the library's own routing. */
#ifndef SHUNTBLAS_TOOL_BENCH_ROW_H
#define SHUNTBLAS_TOOL_BENCH_ROW_H

#include "cpu/library.h"
#include "route/record.h"

/* The seconds of warm calls. */
struct timing {
    double lower_quartile, median, upper_quartile;
};

struct row {
    struct shape shape;
    struct timing cpu, automatic;
    struct timing gpu;         /* NaN unless a device finished the calls */
    struct call_report report; /* of the last call in auto mode */
};

struct row row_measure(const struct shape *shape, struct cpu_library *library);

enum winner { CPU_WINS, WITHIN_NOISE, GPU_WINS };

/* A side wins only by more than the spread of both. */
enum winner row_winner(const struct row *row);

#endif
