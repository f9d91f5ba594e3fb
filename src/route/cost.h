/* Predicts the time of a call on one side: the CPU BLAS, or one device with its copies. */
#ifndef SHUNTBLAS_ROUTE_COST_H
#define SHUNTBLAS_ROUTE_COST_H

#include "matrix/call.h"

/* The grid has m, n and k of 8, 32, 128 and so on. */
enum { GRID_SIZE = 8, CACHED_BYTES = 32 << 20 };

/* For one precision. Three rates give a rough time. Real libraries stray far from that on thin
   shapes, so a refined model also knows by how much, at each point of a grid of shapes. */
struct cost_model {
    double latency, bytes_per_second, flops_per_second;
    bool overlaps; /* whether moving and computing happen at once */
    bool is_refined;
    float log_excess[GRID_SIZE][GRID_SIZE][GRID_SIZE];
    /* The grid's matrices may fit in the host's cache. This is what each byte beyond costs more. */
    double spill_seconds_per_byte;
    /* For each routine, its time over the gemm-based prediction, at a cube of this edge. */
    float routine_factor[ROUTINE_COUNT];
    int64_t routine_edge;
};

static inline int64_t grid_edge(int index)
{
    return INT64_C(8) << 2 * index;
}

double shape_flops(const struct shape *shape);

/* All that must be read and written at least once. */
double shape_bytes(const struct shape *shape);

/* By the three rates alone. */
double cost_rough_seconds(const struct cost_model *model, const struct shape *shape);

double cost_seconds(const struct cost_model *model, const struct shape *shape);

#endif
