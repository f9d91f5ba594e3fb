#include "model/cost.h"

#include "base/arithmetic.h"
#include "lapack/routine.h"
#include "matrix/batch.h"
#include "stream/shares.h"

#include <math.h>

/* The constants were fitted to OpenBLAS and NVIDIA cards, on the calls in tests/unit/h*.txt. */

/* How fast a CPU library passes over its operands, besides the arithmetic. */
#define BYTES_PER_THREAD_SECOND 16e9
#define MOST_BYTES_PER_SECOND 55e9
#define THREAD_WAKING_SECONDS 20e-6

/* CPU libraries divide the output among their threads, and never the depth. Each thread gets at
   least this many elements, or columns of a triangular output, or right-hand sides. */
#define ELEMENTS_PER_THREAD 1024
#define TRIANGLE_COLUMNS_PER_THREAD 96
#define RIGHT_HAND_SIDES_PER_THREAD 24

/* A CPU library's trsm runs at this part of its gemm's rate, at the sizes where it matters. */
#define SOLVE_EFFICIENCY 0.45

/* A kernel's tiles reach past the edges of the output by about this many rows and columns. */
#define TILE_OVERHANG 32

/* On a device, trmm and trsm take a few dependent steps, and trsm one more for this many rows. */
#define TRIANGULAR_STEPS 8
#define ROWS_PER_SOLVE_STEP 32

/* Each product of a batch takes about this many transfers and launches of its own. */
#define STEPS_PER_PRODUCT 8

/* A call of ordinary size also has to wake threads, which the smallest one does not. */
#define LATENCY_FACTOR 1.7

/* A call tells the library's rate if each thread has this much to do, and moving takes at most
   this part of the time. */
#define TELLING_FLOPS_PER_THREAD 5e7
#define TELLING_MOVING_PART 0.3

double shape_flops(const struct shape *shape)
{
    return (double)shape_multiply_adds(shape) * (2 * real_multiply_adds(shape->precision));
}

static double output_bytes(const struct shape *shape)
{
    const double elements = (double)shape->m * (double)shape->n;
    return elements / (is_rank_update(shape->routine) ? 2 : 1) *
           (double)element_bytes(shape->precision);
}

double shape_bytes(const struct shape *shape)
{
    const double m = (double)shape->m;
    const double n = (double)shape->n;
    const double k = (double)shape->k;
    const double inputs =
        is_rank_update(shape->routine)
            ? (shape->routine == GEMMT ? 2 : term_count(shape->routine)) * fmax(m, n) * k
        : is_triangular(shape->routine) ? k * k / 2 + m * n
                                        : (m + n) * k;
    return inputs * (double)element_bytes(shape->precision) + output_bytes(shape);
}

static double most_cpu_threads(const struct shape *shape, enum side cut)
{
    if (is_triangular(shape->routine))
        return (double)(cut == LEFT ? shape->m : shape->n) / RIGHT_HAND_SIDES_PER_THREAD;
    if (shape->routine == SYRK || shape->routine == HERK)
        return (double)shape->m / TRIANGLE_COLUMNS_PER_THREAD;
    return (double)shape->m * (double)shape->n / ELEMENTS_PER_THREAD;
}

static struct work work_of_shape(struct shape shape, enum side cut, bool reads_output)
{
    const double overhang =
        (1 + TILE_OVERHANG / (double)shape.m) * (1 + TILE_OVERHANG / (double)shape.n);
    /* A CPU library that adds to its output passes over it once, and is spared clearing it. The
       copy threads must then read it as well as write it. */
    const double for_reading = reads_output ? output_bytes(&shape) / 2 : 0;
    struct work work = {.shape = shape,
                        .cpu_flops = shape_flops(&shape),
                        .cpu_bytes = shape_bytes(&shape) - for_reading,
                        .cpu_threads = most_cpu_threads(&shape, cut),
                        .device_flops = shape_flops(&shape) * overhang,
                        .transfer_bytes = shape_bytes(&shape) + for_reading / 2,
                        .cut = cut,
                        .reads_output = reads_output};
    const double order = (double)shape.k;
    if (is_triangular(shape.routine)) {
        /* Moving a triangle takes as long as moving its square. */
        work.transfer_bytes += order * order / 2 * (double)element_bytes(shape.precision);
        work.steps = TRIANGULAR_STEPS;
    }
    /* A triangular output comes back in rectangles, which reach across its diagonal. */
    if (is_rank_update(shape.routine))
        work.transfer_bytes += output_bytes(&shape) / 2;
    if (shape.routine == TRSM) {
        work.cpu_flops /= SOLVE_EFFICIENCY;
        work.steps += order / ROWS_PER_SOLVE_STEP;
    }
    return work;
}

/* So many times the work, with the outputs side by side. */
static struct work work_repeated(struct work work, double times)
{
    work.shape.n = (int64_t)ceil((double)work.shape.n * times);
    work.cpu_flops *= times;
    work.cpu_bytes *= times;
    work.cpu_threads *= times;
    work.device_flops *= times;
    work.transfer_bytes *= times;
    work.steps *= times;
    work.is_batch = true;
    return work;
}

struct work work_of_blas(const struct call *call)
{
    const struct call product = batch_product(call, 0);
    struct work work = work_of_shape(call_shape(&product), share_side(call),
                                     !is_triangular(call->routine) && !scalar_is(call->beta, 0));
    if (!is_batch(call))
        return work;
    work.steps = STEPS_PER_PRODUCT;
    return work_repeated(work, (double)call->batch.count);
}

struct work work_part(const struct work *whole, double fraction)
{
    if (whole->is_batch)
        return work_repeated(*whole, fraction);
    struct shape shape = whole->shape;
    int64_t *const cut = whole->cut == LEFT ? &shape.m : &shape.n;
    *cut = (int64_t)ceil((double)*cut * fraction);
    return work_of_shape(shape, whole->cut, whole->reads_output);
}

bool work_of_lapack(const struct lapack_call *call, struct work *work)
{
    struct lapack_work described = {0};
    const bool is_valid = call->routine->describe(call, &described);
    const bool only_solves = described.k > 0 && described.meetings == 0;
    *work = (struct work){.shape = {routine_of_lapack(call->routine), call->precision, described.m,
                                    described.n, described.k},
                          .cpu_flops = described.cpu_flops,
                          .cpu_threads = INFINITY,
                          .cpu_columns =
                              (double)smaller(described.n, only_solves ? described.k : described.m),
                          .device_flops = described.device_flops,
                          .device_bytes = described.device_bytes,
                          .transfer_bytes = described.transfer_bytes,
                          .steps = described.steps,
                          .meetings = described.meetings};
    return is_valid;
}

static double busy_threads(const struct work *work, const struct cpu_rates *rates)
{
    return fmin(fmax(work->cpu_threads, 1), rates->threads);
}

static double cpu_moving_seconds(const struct work *work, double threads)
{
    return work->cpu_bytes / fmin(threads * BYTES_PER_THREAD_SECOND, MOST_BYTES_PER_SECOND);
}

double cost_on_cpu(const struct work *work, const struct cpu_rates *rates)
{
    const double threads = busy_threads(work, rates);
    return work->cpu_flops / (rates->flops_per_second * threads / rates->threads) +
           cpu_moving_seconds(work, threads) + work->cpu_columns * rates->column_seconds +
           (rates->threads > 1 ? THREAD_WAKING_SECONDS : 0);
}

double cost_on_device(const struct work *work, const struct device_rates *rates)
{
    const double moving = work->transfer_bytes / rates->transfer_bytes_per_second;
    const double computing = work->device_flops / rates->flops_per_second +
                             work->device_bytes / rates->memory_bytes_per_second +
                             work->steps * rates->step_seconds +
                             work->meetings * rates->meeting_seconds;
    /* Level 3 computes while it copies, except at its start and its end. */
    return LATENCY_FACTOR * rates->latency +
           (is_lapack(work->shape.routine) ? moving + computing : hypot(moving, computing));
}

double cost_shown_rate(const struct work *work, const struct cpu_rates *rates, double seconds)
{
    const double threads = busy_threads(work, rates);
    const double moving = cpu_moving_seconds(work, threads);
    /* The other routines run at a part of gemm's rate that differs between libraries. */
    const bool is_like_gemm =
        !is_lapack(work->shape.routine) && !is_triangular(work->shape.routine);
    const bool tells = is_like_gemm && threads == rates->threads &&
                       work->cpu_flops >= threads * TELLING_FLOPS_PER_THREAD &&
                       moving <= TELLING_MOVING_PART * cost_on_cpu(work, rates);
    return tells && seconds > 0 ? work->cpu_flops / fmax(seconds - moving, seconds / 2) : 0;
}
