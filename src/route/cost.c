#include "route/cost.h"

#include "base/arithmetic.h"

#include <math.h>

double shape_flops(const struct shape *shape)
{
    return (double)shape_multiply_adds(shape) * (2 * real_multiply_adds(shape->precision));
}

/* Where a routine has one matrix with structure. The rank updates count as LEFT. */
static enum side shape_side(const struct shape *shape)
{
    return is_rank_update(shape->routine) || shape->m == shape->k ? LEFT : RIGHT;
}

static double operand_bytes(const struct shape *shape, enum operand operand)
{
    const double m = (double)shape->m;
    const double n = (double)shape->n;
    const double k = (double)shape->k;
    double elements[OPERAND_COUNT] = {m * k, n * k, m * n};
    if (is_rank_update(shape->routine)) {
        elements[LEFT_OPERAND] = fmax(m, n) * k;
        elements[RIGHT_OPERAND] = (term_count(shape->routine) - 1) * elements[LEFT_OPERAND];
        elements[OUTPUT_OPERAND] /= 2;
    }
    if (is_triangular(shape->routine))
        elements[shape_side(shape) == LEFT ? LEFT_OPERAND : RIGHT_OPERAND] /= 2;
    return elements[operand] * (double)element_bytes(shape->precision);
}

double shape_bytes(const struct shape *shape)
{
    return operand_bytes(shape, LEFT_OPERAND) + operand_bytes(shape, RIGHT_OPERAND) +
           operand_bytes(shape, OUTPUT_OPERAND);
}

double cost_rough_seconds(const struct cost_model *model, const struct shape *shape)
{
    const double moving = shape_bytes(shape) / model->bytes_per_second;
    const double computing = shape_flops(shape) / model->flops_per_second;
    return model->latency + (model->overlaps ? hypot(moving, computing) : moving + computing);
}

/* Linear in the logarithms of the sizes, and level beyond the grid. */
static double interpolate(const void *grid, int axes, const int64_t *sizes)
{
    enum { MOST_AXES = 3 };
    int below[MOST_AXES];
    float fraction[MOST_AXES];
    for (int axis = 0; axis < axes; axis++) {
        const float steps = log2f((float)sizes[axis] / (float)grid_edge(0)) / 2;
        const float position = steps < 0 ? 0 : steps > GRID_SIZE - 1 ? GRID_SIZE - 1 : steps;
        below[axis] = (int)smaller((int)position, GRID_SIZE - 2);
        fraction[axis] = position - (float)below[axis];
    }
    float sum = 0;
    for (int corner = 0; corner < 1 << axes; corner++) {
        int index = 0;
        float weight = 1;
        for (int axis = 0; axis < axes; axis++) {
            const int is_above = corner >> axis & 1;
            index = index * GRID_SIZE + below[axis] + is_above;
            weight *= is_above ? fraction[axis] : 1 - fraction[axis];
        }
        sum += weight * ((const float *)grid)[index];
    }
    return sum;
}

struct shape plane_shape(enum routine routine, enum precision precision, enum side side,
                         int64_t order, int64_t other)
{
    if (is_rank_update(routine))
        return (struct shape){routine, precision, order, order, other};
    return (struct shape){routine, precision, side == LEFT ? order : other,
                          side == LEFT ? other : order, order};
}

static double routine_log_excess(const struct cost_model *model, const struct shape *shape)
{
    const enum side side = shape_side(shape);
    const int64_t update[] = {larger(shape->m, shape->n), shape->k};
    const int64_t sided[] = {shape->k, side == LEFT ? shape->n : shape->m};
    return interpolate(model->routine_log_excess[shape->routine][side], 2,
                       is_rank_update(shape->routine) ? update : sided);
}

double cost_seconds(const struct cost_model *model, const struct shape *shape)
{
    const double rough = cost_rough_seconds(model, shape);
    if (!model->is_refined)
        return rough;
    const double cached =
        rough * exp(interpolate(model->log_excess, 3, (int64_t[]){shape->m, shape->n, shape->k}) +
                    (shape->routine == GEMM ? 0 : routine_log_excess(model, shape)));
    double spill = 0;
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        spill += fmax(operand_bytes(shape, operand) - CACHED_BYTES, 0) *
                 model->spill_seconds_per_byte[operand];
    /* A long transfer can be the cheaper for each byte, but only so far. */
    return fmax(cached + spill, cached / 2);
}
