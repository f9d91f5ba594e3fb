#include "route/cost.h"

#include <math.h>

double shape_flops(const struct shape *shape)
{
    return (double)shape_multiply_adds(shape) * (is_complex(shape->precision) ? 8 : 2);
}

double shape_bytes(const struct shape *shape)
{
    const double m = (double)shape->m;
    const double n = (double)shape->n;
    const double k = (double)shape->k;
    double elements = m * k + n * k + m * n;
    if (is_rank_update(shape->routine))
        elements = term_count(shape->routine) * fmax(m, n) * k + m * n / 2;
    if (is_triangular(shape->routine))
        elements = k * k / 2 + 2 * m * n;
    return elements * (double)element_bytes(shape->precision);
}

double cost_rough_seconds(const struct cost_model *model, const struct shape *shape)
{
    const double moving = shape_bytes(shape) / model->bytes_per_second;
    const double computing = shape_flops(shape) / model->flops_per_second;
    return model->latency + (model->overlaps ? hypot(moving, computing) : moving + computing);
}

/* Trilinear in the logarithms of the sizes, and level beyond the grid. */
static double interpolate_excess(const struct cost_model *model, const struct shape *shape)
{
    const int64_t sizes[3] = {shape->m, shape->n, shape->k};
    int below[3];
    double fraction[3];
    for (int axis = 0; axis < 3; axis++) {
        const double steps = log2((double)sizes[axis] / (double)grid_edge(0)) / 2;
        const double position = fmin(fmax(steps, 0), GRID_SIZE - 1);
        below[axis] = (int)fmin(position, GRID_SIZE - 2);
        fraction[axis] = position - below[axis];
    }
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            const int is_above = corner >> axis & 1;
            at[axis] = below[axis] + is_above;
            weight *= is_above ? fraction[axis] : 1 - fraction[axis];
        }
        sum += weight * model->log_excess[at[0]][at[1]][at[2]];
    }
    return exp(sum);
}

double cost_seconds(const struct cost_model *model, const struct shape *shape)
{
    const double rough = cost_rough_seconds(model, shape);
    if (!model->is_refined)
        return rough;
    /* What sets a routine apart lies along the diagonal, and so fades as the matrices grow. */
    const double edge = cbrt((double)shape->m * (double)shape->n * (double)shape->k);
    const double fading = fmin((double)model->routine_edge / edge, 1);
    const double routine_factor = 1 + (model->routine_factor[shape->routine] - 1) * fading;
    return rough * interpolate_excess(model, shape) * routine_factor +
           fmax(shape_bytes(shape) - CACHED_BYTES, 0) * model->spill_seconds_per_byte;
}
