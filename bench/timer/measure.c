#include "measure.h"

#include "../support.h"
#include "check.h"
#include "operands.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The cold call and the first warm one are checked; a check takes longer than most calls. */
enum { MOST_CALLS = 50, CHECKED_CALLS = 2 };

static int ascending(const void *left, const void *right)
{
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

/* The median once the slowest call, which is normally the cold one, is left out. */
static double warm_median(double *seconds, int count)
{
    qsort(seconds, (size_t)count, sizeof *seconds, ascending);
    return seconds[count > 1 ? (count - 2) / 2 : 0];
}

/* Not from malloc, which would hand back the previous call's pages. */
static void *map_untouched(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map %zu bytes", bytes);
    return pages;
}

static measurement one_call(const backend *with, blas_call call, bool fresh_output, bool checked)
{
    const size_t output_bytes = matrix_bytes(&call, &call.c);
    if (fresh_output)
        call.c.data = map_untouched(output_bytes);
    result_check check;
    if (checked) {
        check = check_prepare(&call);
        if (!fresh_output && !call_reads_output(&call))
            check_spoil_output(&check);
    }
    const double start = now();
    measurement result = {.kernel_seconds = with->run(&call)};
    result.seconds = now() - start;
    if (checked)
        result.error = check_error(&check);
    if (fresh_output)
        munmap(call.c.data, output_bytes);
    return result;
}

measurement measure(const backend *with, blas_call call, const measure_plan *plan)
{
    if (with->prepare)
        with->prepare(&call);
    operands_attach(&call);
    double seconds[MOST_CALLS], kernel_seconds[MOST_CALLS], spent = 0, error = 0;
    uint64_t device_calls_when_warm = 0;
    int calls = 0;
    do {
        const measurement one = one_call(with, call, plan->fresh_output, calls < CHECKED_CALLS);
        seconds[calls] = one.seconds;
        kernel_seconds[calls] = one.kernel_seconds;
        error = fmax(error, one.error);
        if (calls++ == 0)
            device_calls_when_warm = device_calls();
        else
            spent += one.seconds;
    } while (seconds[0] <= plan->give_up && calls < MOST_CALLS &&
             (calls < plan->least_calls || spent < plan->budget));
    operands_detach(&call);
    return (measurement){.seconds = warm_median(seconds, calls),
                         .kernel_seconds = warm_median(kernel_seconds, calls),
                         .error = error,
                         .calls = calls,
                         .warm_device_calls = (int)(device_calls() - device_calls_when_warm)};
}
