/* Predicts the time of a call on one side: the CPU BLAS, or one device with its copies. */
#ifndef SHUNTBLAS_ROUTE_COST_H
#define SHUNTBLAS_ROUTE_COST_H

#include "matrix/call.h"

enum { GRID_SIZE = 8, CACHED_BYTES = 48 << 20 /* no matrix of the grid is larger */ };

enum operand { LEFT_OPERAND, RIGHT_OPERAND, OUTPUT_OPERAND, OPERAND_COUNT };

/* For one precision. Three rates give a rough time. Real libraries stray far from that on thin
   shapes, so a refined model also knows by how much, at each point of a grid of shapes. */
struct cost_model {
    double latency, bytes_per_second, flops_per_second;
    bool overlaps; /* whether moving and computing happen at once */
    bool is_refined;

    float log_excess[GRID_SIZE][GRID_SIZE][GRID_SIZE]; /* of gemm, by m, n and k */
    /* How far each other routine strays from that in turn, by the arguments of plane_shape. */
    float routine_log_excess[ROUTINE_COUNT][SIDE_COUNT][GRID_SIZE][GRID_SIZE];
    /* The grid's matrices may fit in the host's cache. This is what each byte beyond costs more. */
    double spill_seconds_per_byte[OPERAND_COUNT];
};

/* 9, 37, 145 and so on: round sizes fit a kernel's tiles better than most do. */
static inline int64_t grid_edge(int index)
{
    return INT64_C(9) << 2 * index | 1;
}

/* A routine other than gemm has two sizes: the order of its square matrix, and one other. The
   rank updates have no side, and count as LEFT. */
struct shape plane_shape(enum routine routine, enum precision precision, enum side side,
                         int64_t order, int64_t other);

double shape_flops(const struct shape *shape);

/* All that must be read and written at least once. */
double shape_bytes(const struct shape *shape);

/* By the three rates alone. */
double cost_rough_seconds(const struct cost_model *model, const struct shape *shape);

double cost_seconds(const struct cost_model *model, const struct shape *shape);

#endif
