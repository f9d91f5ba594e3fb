#include "route/calibrate.h"

#include "base/arithmetic.h"
#include "opencl/timing.h"

#include <math.h>
#include <unistd.h>

#define RATE_MATRIX (32 * MIB)
/* Points that would take longer are not measured, but follow their smaller neighbours. */
#define LONGEST_POINT_SECONDS 5e-3
/* A CPU BLAS takes a few calls to reach its pace on a small shape. */
#define REPEATED_UP_TO_SECONDS 0.5e-3

#define SPILLING_MATRIX (192 * MIB)
#define LONGEST_SPILL_SECONDS 0.05

double calibrate_cube(const struct subject *subject, int64_t edge)
{
    struct scratch scratch;
    const int64_t bytes = edge * edge * element_bytes(subject->precision);
    if (!scratch_open(&scratch, bytes, bytes))
        return 0;
    const struct shape shape = cube_shape(GEMM, subject->precision, edge);
    const double seconds = probe_shape(subject, &scratch, &shape, 2);
    scratch_close(&scratch);
    return seconds;
}

static double kernel_rate(const struct subject *subject, const struct scratch *scratch)
{
    double rate = 0;
    for (int64_t edge = 256;; edge *= 2) {
        const struct shape shape = cube_shape(GEMM, subject->precision, edge);
        struct call call;
        if (!scratch_holds(scratch, &shape) || !scratch_call(scratch, &shape, &call) ||
            !device_takes(subject->device, &call))
            return rate;
        const double seconds = time_steps(subject->device, &call, STEP_MULTIPLY, 2);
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
    if (!scratch_open(&scratch, RATE_MATRIX, RATE_MATRIX))
        return false;
    /* As much output as input, and next to no arithmetic. */
    const int64_t length = RATE_MATRIX / 4 / 64 / element_bytes(subject->precision);
    const struct shape bulky = {GEMM, subject->precision, 64, length, 64};
    const struct shape tiny = cube_shape(GEMM, subject->precision, 32);

    *model = (struct cost_model){.overlaps = true};
    model->flops_per_second = kernel_rate(subject, &scratch);
    model->latency = probe_shape(subject, &scratch, &tiny, 5);
    const double whole = probe_shape(subject, &scratch, &bulky, 3);
    scratch_close(&scratch);
    if (model->flops_per_second == 0 || model->latency == 0 || whole == 0)
        return false;
    const double busy = fmax(whole - model->latency, whole / 2);
    const double computing = fmin(shape_flops(&bulky) / model->flops_per_second, 0.9 * busy);
    model->bytes_per_second = shape_bytes(&bulky) / sqrt(busy * busy - computing * computing);
    return true;
}

static int runs_for(double expected_seconds, int least)
{
    return expected_seconds < REPEATED_UP_TO_SECONDS ? 3 : least;
}

/* Points are visited from small to large, so the neighbour is always known. */
static bool fit_gemm_point(const struct subject *subject, const struct scratch *scratch,
                           struct cost_model *model, const int at[3])
{
    const struct shape shape = {GEMM, subject->precision, grid_edge(at[0]), grid_edge(at[1]),
                                grid_edge(at[2])};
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
    const double expected = rough * expf(*excess);
    if (!scratch_holds(scratch, &shape) || expected > LONGEST_POINT_SECONDS)
        return true;
    const double seconds = probe_typical_gemm(subject, scratch, &shape, runs_for(expected, 1));
    *excess = (float)log(seconds / rough);
    return seconds > 0;
}

static bool fit_gemm(const struct subject *subject, const struct scratch *scratch,
                     struct cost_model *model)
{
    for (int point = 0; point < GRID_SIZE * GRID_SIZE * GRID_SIZE; point++) {
        const int at[] = {point / (GRID_SIZE * GRID_SIZE), point / GRID_SIZE % GRID_SIZE,
                          point % GRID_SIZE};
        if (!fit_gemm_point(subject, scratch, model, at))
            return false;
    }
    return true;
}

/* A routine that the subject lacks stays like gemm. */
static void fit_plane(const struct subject *subject, const struct scratch *scratch,
                      struct cost_model *model, enum routine routine, enum side side)
{
    /* What sets a routine apart lies along the diagonal, and so fades once both sizes are large. */
    enum { FADES_FROM = 3 };
    float(*const plane)[GRID_SIZE] = model->routine_log_excess[routine][side];
    for (int point = 0; point < GRID_SIZE * GRID_SIZE; point++) {
        const int order = point / GRID_SIZE;
        const int other = point % GRID_SIZE;
        const float near =
            order >= other ? plane[order - (order > 0)][other] : plane[order][other - 1];
        plane[order][other] = smaller(order, other) >= FADES_FROM ? near / 2 : near;

        const struct shape shape =
            plane_shape(routine, subject->precision, side, grid_edge(order), grid_edge(other));
        const double expected = cost_seconds(model, &shape);
        const double seconds = scratch_holds(scratch, &shape) && expected <= LONGEST_POINT_SECONDS
                                   ? probe_shape(subject, scratch, &shape, runs_for(expected, 2))
                                   : 0;
        if (seconds > 0)
            plane[order][other] += (float)log(seconds / expected);
    }
}

static void fit_routines(const struct subject *subject, const struct scratch *scratch,
                         struct cost_model *model)
{
    for (enum routine routine = GEMM + 1; routine < ROUTINE_COUNT; routine++)
        for (enum side side = LEFT; side <= (is_rank_update(routine) ? LEFT : RIGHT); side++)
            if (is_complex(subject->precision) || !is_hermitian(routine))
                fit_plane(subject, scratch, model, routine, side);
}

/* Times a thin product for each choice of its one large matrix. */
static void fit_spill(const struct subject *subject, struct cost_model *model)
{
    enum { THIN = 17, WIDE = 4001 };
    const int64_t bytes = smaller(SPILLING_MATRIX, sysconf(_SC_PHYS_PAGES) * getpagesize() / 32);
    const int64_t length = bytes / element_bytes(subject->precision) / WIDE;
    const struct shape shapes[OPERAND_COUNT] = {
        [LEFT_OPERAND] = {GEMM, subject->precision, length, THIN, WIDE},
        [RIGHT_OPERAND] = {GEMM, subject->precision, THIN, length, WIDE},
        [OUTPUT_OPERAND] = {GEMM, subject->precision, WIDE, length, THIN}};
    struct scratch reading;
    if (bytes / 2 < CACHED_BYTES ||
        cost_seconds(model, &shapes[LEFT_OPERAND]) > LONGEST_SPILL_SECONDS ||
        !scratch_open(&reading, bytes, 4 * MIB))
        return;
    const struct scratch writing = {.inputs = reading.output, .output = reading.inputs};
    for (enum operand large = 0; large < OPERAND_COUNT; large++) {
        const double expected = cost_seconds(model, &shapes[large]);
        const double seconds = probe_typical_gemm(
            subject, large == OUTPUT_OPERAND ? &writing : &reading, &shapes[large], 1);
        if (seconds > 0)
            model->spill_seconds_per_byte[large] =
                (seconds - expected) / (double)(bytes - CACHED_BYTES);
    }
    scratch_close(&reading);
}

bool calibrate_refine(const struct subject *subject, struct cost_model *model)
{
    struct scratch scratch;
    if (!scratch_open(&scratch, CACHED_BYTES, CACHED_BYTES))
        return false;
    model->is_refined = fit_gemm(subject, &scratch, model);
    if (model->is_refined)
        fit_routines(subject, &scratch, model);
    scratch_close(&scratch);
    if (model->is_refined)
        fit_spill(subject, model);
    return model->is_refined;
}
