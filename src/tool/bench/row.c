#include "tool/bench/row.h"

#include "base/statistics.h"
#include "cpu/execute.h"
#include "route/route.h"
#include "tool/lapack_workload.h"
#include "tool/workload.h"

#include <math.h>

enum { LEAST_CALLS = 3, MOST_CALLS = 1000 };

/* Long enough for the last mode's threads to stop spinning, and for clocks to rise. */
#define WARM_UP_SECONDS 0.12
#define TIMING_SECONDS 0.08

/* Timings drift by this factor from one moment to the next, which their spread does not show. */
#define DRIFT 1.1

struct sample {
    struct cpu_library *library;
    struct call blas;
    const struct lapack_workload *lapack; /* NULL for level 3 */
};

/* Does what an entry point does, and returns the seconds that it took. */
static double call_once(const struct sample *sample, struct call_report *report)
{
    if (sample->lapack)
        lapack_workload_reset(sample->lapack);
    struct routed_call routed;
    const nanoseconds start = clock_now();
    if (sample->lapack) {
        if (!route_lapack(&sample->lapack->call, &routed)) {
            lapack_workload_forward(sample->lapack);
            route_forwarded(&routed);
        }
    } else {
        union element alpha;
        union element beta;
        const struct arguments arguments = arguments_of_call(&sample->blas, &alpha, &beta);
        if (!route_blas(&arguments, sample->library, false, &routed)) {
            cpu_execute(sample->library, &sample->blas, call_region(&sample->blas));
            route_forwarded(&routed);
        }
    }
    *report = routed.report;
    return seconds_since(start);
}

static struct timing time_mode(shuntblas_mode mode, const struct sample *sample,
                               struct call_report *report)
{
    mode_set(mode);
    call_once(sample, report); /* which may build kernels */
    for (const nanoseconds start = clock_now(); seconds_since(start) < WARM_UP_SECONDS;)
        call_once(sample, report);

    double seconds[MOST_CALLS];
    int count = 0;
    for (const nanoseconds start = clock_now();
         count < LEAST_CALLS || (count < MOST_CALLS && seconds_since(start) < TIMING_SECONDS);) {
        seconds[count++] = call_once(sample, report);
        if (mode == SHUNTBLAS_MODE_GPU && !reason_is_for_device(report->reason))
            return (struct timing){NAN, NAN, NAN};
    }
    const double middle = median(seconds, count);
    return (struct timing){seconds[count / 4], middle, seconds[count - 1 - count / 4]};
}

struct row row_measure(const struct shape *shape, struct cpu_library *library)
{
    struct lapack_workload lapack;
    struct sample sample = {.library = library};
    if (is_lapack(shape->routine)) {
        lapack_workload_open(&lapack, shape, library);
        sample.lapack = &lapack;
    } else {
        sample.blas = workload_call(shape);
    }
    struct row row = {.shape = *shape};
    row.cpu = time_mode(SHUNTBLAS_MODE_CPU, &sample, &row.report);
    row.gpu = time_mode(SHUNTBLAS_MODE_GPU, &sample, &row.report);
    row.automatic = time_mode(SHUNTBLAS_MODE_AUTO, &sample, &row.report);
    if (sample.lapack)
        lapack_workload_close(&lapack);
    return row;
}

enum winner row_winner(const struct row *row)
{
    if (isnan(row->gpu.median) || DRIFT * row->cpu.upper_quartile < row->gpu.lower_quartile)
        return CPU_WINS;
    return DRIFT * row->gpu.upper_quartile < row->cpu.lower_quartile ? GPU_WINS : WITHIN_NOISE;
}
