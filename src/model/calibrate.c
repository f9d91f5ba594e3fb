#include "model/calibrate.h"

#include "base/arithmetic.h"
#include "base/pool.h"
#include "base/thread.h"
#include "cpu/execute.h"
#include "device/blas.h"
#include "lapack/choice.h"
#include "matrix/arguments.h"
#include "stream/stream.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TINY_EDGE = 32, FIRST_EDGE = 256, LAST_EDGE = 2048 };
enum { LATENCY_RUNS = 16, TRANSFER_RUNS = 5, KERNEL_RUNS = 2, COPIES = 8, STEPS = 32 };

#define TRANSFER_MATRIX_BYTES (8 * MIB)

/* Copies are ten times slower while other threads hold the cores, as those of a CPU library do for
   a tenth of a second after each call. So they are measured in rounds, until they come near what
   the profile leads one to expect. They are never taken to be far below that. */
enum { MOST_ROUNDS = 5 };
#define PAUSE_BETWEEN_ROUNDS (60 * MILLISECOND)
#define COPY_BYTES_PER_THREAD_SECOND 6e9
#define UNDISTURBED_PART 0.75
#define LEAST_PART_OF_EXPECTED 0.33

#define LONGEST_MEETING_SECONDS 2e-6

/* A product that takes this long is large enough to show the kernel's rate. */
#define LONG_ENOUGH_SECONDS 2e-3

/* The seconds of a whole product from host memory, on the device or else on the library. It is 0
   on failure. */
static double time_product(struct device *device, struct cpu_library *library,
                           const struct shape *shape, int runs)
{
    const int64_t size = element_bytes(shape->precision);
    const size_t bytes = (size_t)shape_bytes(shape);
    char *const memory = malloc(bytes);
    if (!memory)
        return 0;
    /* In either precision this is a small number that cannot underflow when squared. Zeros would
       not do, as some libraries skip them. */
    memset(memory, 0x39, bytes);
    struct call call;
    call_of_shape(shape, memory, memory + shape->m * shape->k * size,
                  memory + (shape->m + shape->n) * shape->k * size, &call);
    bool works = device ? stream_takes(device, &call) : cpu_can_finish(library, &call);
    double best = INFINITY;
    for (int run = 0; works && run < runs; run++) {
        const nanoseconds start = clock_now();
        if (device)
            works = stream_run_alone(&call, device) == OUTCOME_DONE;
        else
            cpu_execute(library, &call, call_region(&call));
        best = fmin(best, seconds_since(start));
    }
    free(memory);
    return works ? best : 0;
}

double calibrate_cpu(struct cpu_library *library, enum precision precision, int64_t edge, int runs)
{
    const struct shape shape = cube_shape(GEMM, precision, edge);
    const double seconds = time_product(NULL, library, &shape, runs);
    return seconds > 0 ? shape_flops(&shape) / seconds : 0;
}

/* The seconds of one of `count` products or copies in a row, from `a` to `c`. */
static double time_kernel(struct device *device, bool multiplies, struct device_matrix a,
                          struct device_matrix c, int count)
{
    double best = INFINITY;
    for (int run = 0; run < KERNEL_RUNS; run++) {
        device_wait(device);
        const nanoseconds start = clock_now();
        for (int i = 0; i < count; i++)
            if (multiplies)
                device_gemm(device, 1, a, a, 0, c);
            else
                device_copy(device, a, c);
        device_wait(device);
        best = fmin(best, seconds_since(start));
    }
    return best / count;
}

static struct device_matrix corner(struct device_matrix matrix, int64_t edge)
{
    return device_block(matrix, 0, 0, edge, edge);
}

static bool measure_kernels(struct device *device, enum precision precision,
                            struct device_rates *rates)
{
    /* The product also needs room for its packed operands. */
    const int64_t most_bytes = smaller(device_budget(device) / 8, device_largest_matrix(device));
    int64_t last = LAST_EDGE;
    while (last > TINY_EDGE && last * last * element_bytes(precision) > most_bytes)
        last /= 2;
    device_begin(device);
    const struct device_matrix a = device_allocate(device, precision, last, last);
    const struct device_matrix c = device_allocate(device, precision, last, last);
    device_fill(device, 1, 1, a);
    rates->step_seconds =
        time_kernel(device, false, corner(a, TINY_EDGE), corner(c, TINY_EDGE), STEPS);
    /* Work-groups that can meet do so in about a fifth of the time of a launch, however slowly the
       host makes its launches. */
    rates->meeting_seconds = lapack_choice(device).meeting == MEETING_YES
                                 ? fmin(rates->step_seconds / 5, LONGEST_MEETING_SECONDS)
                                 : rates->step_seconds;
    int64_t edge = smaller(FIRST_EDGE, last);
    double seconds = time_kernel(device, true, corner(a, edge), corner(c, edge), 1);
    while (edge < last && seconds < LONG_ENOUGH_SECONDS) {
        edge *= 2;
        seconds = time_kernel(device, true, corner(a, edge), corner(c, edge), 1);
    }
    const struct shape shape = cube_shape(GEMM, precision, edge);
    rates->flops_per_second = shape_flops(&shape) / seconds;
    rates->memory_bytes_per_second =
        (double)(2 * edge * edge * element_bytes(precision)) /
        time_kernel(device, false, corner(a, edge), corner(c, edge), COPIES);
    return device_end(device) == OUTCOME_DONE;
}

static bool measure_whole_calls(struct device *device, enum precision precision,
                                struct device_rates *rates)
{
    /* This shape has as much output as input, and next to no arithmetic. */
    const int64_t length = TRANSFER_MATRIX_BYTES / TINY_EDGE / element_bytes(precision);
    const struct shape bulky = {GEMM, precision, TINY_EDGE, length, TINY_EDGE};
    const struct shape tiny = cube_shape(GEMM, precision, TINY_EDGE);
    const double expected = fmin(1e6 * (double)device_profile(device)->rates.upload_mb_per_s,
                                 COPY_BYTES_PER_THREAD_SECOND * pool_size());
    double whole = rates->latency = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        thread_nap(round ? PAUSE_BETWEEN_ROUNDS : 0);
        rates->latency = fmin(rates->latency, time_product(device, NULL, &tiny, LATENCY_RUNS));
        whole = fmin(whole, time_product(device, NULL, &bulky, TRANSFER_RUNS));
        if (rates->latency == 0 || whole == 0)
            return false;
        const double measured = shape_bytes(&bulky) / fmax(whole - rates->latency, whole / 2);
        rates->transfer_bytes_per_second = fmax(measured, LEAST_PART_OF_EXPECTED * expected);
        if (expected > 0 && measured >= UNDISTURBED_PART * expected)
            break;
    }
    return true;
}

bool calibrate_device(struct device *device, enum precision precision, struct device_rates *rates)
{
    struct device_rates measured = {0};
    if (!measure_whole_calls(device, precision, &measured) ||
        !measure_kernels(device, precision, &measured))
        return false;
    *rates = measured;
    return true;
}
