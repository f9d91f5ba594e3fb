#include "tool/bench/row.h"

#include "base/statistics.h"
#include "cpu/execute.h"
#include "route/mode.h"
#include "route/route.h"
#include "tool/workload.h"

#include <math.h>

enum { LEAST_CALLS = 3, MOST_CALLS = 1000 };

/* Long enough for the last mode's threads to stop spinning, and for clocks to rise. */
#define WARM_UP_SECONDS 0.12
#define TIMING_SECONDS 0.08

/* Does what an entry point does. */
static struct call_report call_once(const struct call *call, struct cpu_library *library)
{
    union element alpha;
    union element beta;
    const struct arguments arguments = arguments_of_call(call, &alpha, &beta);
    struct routed_call routed = {0};
    if (!route_blas(&arguments, library, false, &routed)) {
        cpu_execute(library, call, call_region(call));
        route_forwarded(&routed);
    }
    return routed.report;
}

static double time_mode(shuntblas_mode mode, const struct call *call, struct cpu_library *library,
                        struct call_report *report)
{
    mode_set(mode);
    call_once(call, library); /* which may build kernels */
    for (const nanoseconds start = clock_now(); seconds_since(start) < WARM_UP_SECONDS;)
        call_once(call, library);

    double seconds[MOST_CALLS];
    int count = 0;
    for (const nanoseconds start = clock_now();
         count < LEAST_CALLS || (count < MOST_CALLS && seconds_since(start) < TIMING_SECONDS);) {
        const nanoseconds begun = clock_now();
        *report = call_once(call, library);
        seconds[count++] = seconds_since(begun);
        if (mode == SHUNTBLAS_MODE_GPU && !reason_is_for_device(report->reason))
            return NAN;
    }
    return median(seconds, count);
}

struct row row_measure(const struct shape *shape, struct cpu_library *library)
{
    const struct call call = workload_call(shape);
    struct row row = {.shape = *shape};
    row.cpu_seconds = time_mode(SHUNTBLAS_MODE_CPU, &call, library, &(struct call_report){0});
    row.gpu_seconds = time_mode(SHUNTBLAS_MODE_GPU, &call, library, &(struct call_report){0});
    row.auto_seconds = time_mode(SHUNTBLAS_MODE_AUTO, &call, library, &row.automatic);
    return row;
}
