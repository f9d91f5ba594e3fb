#include "route/calibrate.h"

#include "base/arithmetic.h"
#include "base/statistics.h"
#include "cpu/execute.h"
#include "matrix/arguments.h"
#include "opencl/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LARGEST_MATRIX (32 * MIB)
/* Points that would take longer are not measured, but follow their smaller neighbours. */
#define LONGEST_POINT_SECONDS 5e-3

#define SPILLING_MATRIX (192 * MIB)
#define LONGEST_SPILL_SECONDS 0.1

/* The two inputs overlap, but for one line, so that they are never taken for the same matrix. */
struct scratch {
    const struct subject *subject;
    char *inputs, *output;
};

enum { SECOND_INPUT_OFFSET = 64 };

static bool scratch_open(struct scratch *scratch, const struct subject *subject,
                         int64_t input_bytes, int64_t output_bytes)
{
    const size_t bytes = (size_t)(input_bytes + SECOND_INPUT_OFFSET + output_bytes);
    char *const memory = malloc(bytes);
    if (!memory)
        return false;
    *scratch = (struct scratch){subject, memory, memory + input_bytes + SECOND_INPUT_OFFSET};
    /* In either precision, a small number that can neither overflow when worked on in place nor
       underflow when squared. Zeros would not do, as some libraries skip them. */
    memset(memory, 0x39, bytes);
    return true;
}

static bool make_call(const struct scratch *scratch, const struct shape *shape, struct call *call)
{
    const struct subject *const subject = scratch->subject;
    return call_of_shape(shape, scratch->inputs, scratch->inputs + SECOND_INPUT_OFFSET,
                         scratch->output, call) &&
           (subject->device ? device_takes(subject->device, call)
                            : cpu_can_finish(subject->library, call));
}

/* 0 on failure. */
static double time_call(const struct subject *subject, const struct call *call)
{
    const nanoseconds start = clock_now();
    if (!subject->device)
        cpu_execute(subject->library, call, call_region(call));
    else if (engine_run_alone(call, &subject->device->executor) != OUTCOME_DONE)
        return 0;
    return seconds_since(start);
}

/* The best of a few runs, since whatever else the machine does can only add time. */
static double time_shape(const struct scratch *scratch, const struct shape *shape, int runs)
{
    struct call call;
    double best = make_call(scratch, shape, &call) ? INFINITY : 0;
    for (int run = 0; run < runs && best > 0; run++)
        best = fmin(best, time_call(scratch->subject, &call));
    return best;
}

/* On thin shapes the transposes matter, so this is the middle of three choices of them. */
static double time_typical(const struct scratch *scratch, const struct shape *shape)
{
    struct call call;
    if (!make_call(scratch, shape, &call))
        return 0;
    double seconds[1 + SIDE_COUNT] = {time_call(scratch->subject, &call)};
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        struct call turned = call;
        struct view *const factor = &turned.factor[side];
        factor->transposed = !factor->transposed;
        factor->stride = range_length(factor->transposed ? factor->cols : factor->rows);
        seconds[1 + side] = time_call(scratch->subject, &turned);
    }
    return median(seconds, COUNT_OF(seconds));
}

static struct shape cube(const struct subject *subject, enum routine routine, int64_t edge)
{
    return (struct shape){routine, subject->precision, edge, edge, edge};
}

double calibrate_cube(const struct subject *subject, int64_t edge)
{
    struct scratch scratch;
    const int64_t bytes = edge * edge * element_bytes(subject->precision);
    if (!scratch_open(&scratch, subject, bytes, bytes))
        return 0;
    const struct shape shape = cube(subject, GEMM, edge);
    const double seconds = time_shape(&scratch, &shape, 2);
    free(scratch.inputs);
    return seconds;
}

static bool fits_scratch(const struct shape *shape)
{
    const int64_t largest = larger(shape->m * shape->n, larger(shape->m, shape->n) * shape->k);
    return largest * element_bytes(shape->precision) <= LARGEST_MATRIX;
}

static double kernel_rate(const struct scratch *scratch)
{
    double rate = 0;
    for (int64_t edge = 256;; edge *= 2) {
        const struct shape shape = cube(scratch->subject, GEMM, edge);
        struct call call;
        if (!fits_scratch(&shape) || !make_call(scratch, &shape, &call))
            return rate;
        const double seconds = time_steps(scratch->subject->device, &call, STEP_MULTIPLY, 2);
        if (seconds == 0)
            return 0;
        rate = fmax(rate, shape_flops(&shape) / seconds);
        if (seconds > LONGEST_POINT_SECONDS / 2)
            return rate;
    }
}

bool calibrate_device(const struct subject *subject, struct cost_model *model)
{
    struct scratch scratch;
    if (!scratch_open(&scratch, subject, LARGEST_MATRIX, LARGEST_MATRIX))
        return false;
    /* As much output as input, and next to no arithmetic. */
    const int64_t length = LARGEST_MATRIX / 4 / 64 / element_bytes(subject->precision);
    const struct shape bulky = {GEMM, subject->precision, 64, length, 64};
    const struct shape tiny = cube(subject, GEMM, 32);

    *model = (struct cost_model){.overlaps = true};
    model->flops_per_second = kernel_rate(&scratch);
    model->latency = time_shape(&scratch, &tiny, 5);
    const double whole = time_shape(&scratch, &bulky, 3);
    free(scratch.inputs);
    if (model->flops_per_second == 0 || model->latency == 0 || whole == 0)
        return false;
    const double busy = fmax(whole - model->latency, whole / 2);
    const double computing = fmin(shape_flops(&bulky) / model->flops_per_second, 0.9 * busy);
    model->bytes_per_second = shape_bytes(&bulky) / sqrt(busy * busy - computing * computing);
    return true;
}

/* Points are visited from small to large, so the neighbour is always known. */
static bool fit_point(const struct scratch *scratch, struct cost_model *model, const int at[3])
{
    const struct shape shape = {GEMM, scratch->subject->precision, grid_edge(at[0]),
                                grid_edge(at[1]), grid_edge(at[2])};
    int near[3] = {at[0], at[1], at[2]};
    const int longest = at[2] >= at[1] && at[2] >= at[0] ? 2 : at[1] >= at[0] ? 1 : 0;
    near[longest] -= near[longest] > 0;
    float *const excess = &model->log_excess[at[0]][at[1]][at[2]];
    /* The wider a shape is all round, the nearer it runs to the rates. Without this bound, one
       disturbed timing would be handed on to every larger shape. */
    static const float most_inherited[GRID_SIZE] = {16, 8, 4, 2, 1, 1, 1, 1};
    const int64_t shortest = smaller(smaller(at[0], at[1]), at[2]);
    *excess = fminf(model->log_excess[near[0]][near[1]][near[2]], logf(most_inherited[shortest]));

    const double rough = cost_rough_seconds(model, &shape);
    if (!fits_scratch(&shape) || rough * expf(*excess) > LONGEST_POINT_SECONDS)
        return true;
    const double seconds = time_typical(scratch, &shape);
    *excess = (float)log(seconds / rough);
    return seconds > 0;
}

static void fit_routines(const struct scratch *scratch, struct cost_model *model)
{
    for (model->routine_edge = 1024; model->routine_edge > 64; model->routine_edge /= 2) {
        const struct shape shape = cube(scratch->subject, GEMM, model->routine_edge);
        if (cost_rough_seconds(model, &shape) < LONGEST_POINT_SECONDS)
            break;
    }
    double gemm_excess = 0;
    for (enum routine routine = GEMM; routine < ROUTINE_COUNT; routine++) {
        const struct shape shape = cube(scratch->subject, routine, model->routine_edge);
        const bool exists = is_complex(shape.precision) || !is_hermitian(routine);
        const double excess =
            exists ? time_shape(scratch, &shape, 3) / cost_rough_seconds(model, &shape) : 0;
        gemm_excess = routine == GEMM ? excess : gemm_excess;
        model->routine_factor[routine] =
            excess > 0 && gemm_excess > 0 ? (float)(excess / gemm_excess) : 1;
    }
}

/* Times a thin product whose one large matrix is an input, and one where it is the output. */
static void fit_spill(const struct subject *subject, struct cost_model *model)
{
    enum { THIN = 16, WIDE = 4000 };
    const int64_t bytes = smaller(SPILLING_MATRIX, sysconf(_SC_PHYS_PAGES) * getpagesize() / 32);
    const int64_t length = bytes / element_bytes(subject->precision) / WIDE;
    const struct shape shapes[] = {{GEMM, subject->precision, THIN, length, WIDE},
                                   {GEMM, subject->precision, WIDE, length, THIN}};
    const double expected = cost_seconds(model, &shapes[0]) + cost_seconds(model, &shapes[1]);
    struct scratch reading;
    if (bytes / 2 < CACHED_BYTES || expected > LONGEST_SPILL_SECONDS ||
        !scratch_open(&reading, subject, bytes, LARGEST_MATRIX / 4))
        return;
    const struct scratch writing = {subject, reading.output, reading.inputs};
    const double seconds = time_typical(&reading, &shapes[0]) + time_typical(&writing, &shapes[1]);
    model->spill_seconds_per_byte =
        fmax(seconds - expected, 0) / 2 / (double)(bytes - CACHED_BYTES);
    free(reading.inputs);
}

bool calibrate_refine(const struct subject *subject, struct cost_model *model)
{
    struct scratch scratch;
    if (!scratch_open(&scratch, subject, LARGEST_MATRIX, LARGEST_MATRIX))
        return false;
    bool fitted = true;
    for (int point = 0; fitted && point < GRID_SIZE * GRID_SIZE * GRID_SIZE; point++)
        fitted = fit_point(&scratch, model,
                           (int[]){point / (GRID_SIZE * GRID_SIZE), point / GRID_SIZE % GRID_SIZE,
                                   point % GRID_SIZE});
    if (fitted)
        fit_routines(&scratch, model);
    free(scratch.inputs);
    model->is_refined = fitted;
    if (fitted)
        fit_spill(subject, model);
    return fitted;
}
