#include "tool/tune/shapes.h"

#include "base/arithmetic.h"
#include "model/cost.h"
#include "tool/workload.h"

#include <math.h>

enum {
    LEAST_TOP_EDGE = 128,
    MOST_TOP_EDGE = 8192,
    MOST_SMALL_EDGE = 1024,
    LEAST_DEEP_SIDE = 96,
    LEAST_USEFUL_ORDER = 512,
    LEAST_THIN_LENGTH = 2048,
    THIN_WIDTH = 32
};

/* At the peak rate, the largest call takes this part of the whole run, and at most this long. */
#define PART_OF_RUN 5e-4
#define LONGEST_CALL_SECONDS 0.025

int64_t shapes_top_edge(enum precision precision, const struct traits *traits,
                        const struct capacity *capacity, double seconds)
{
    const double flops =
        capacity->flops_per_second * fmin(seconds * PART_OF_RUN, LONGEST_CALL_SECONDS);
    const double bytes = fmin(workload_limit_bytes() / 2, (double)traits->memory_bytes / 8);
    int64_t edge = MOST_TOP_EDGE;
    for (; edge > LEAST_TOP_EDGE; edge = edge % 3 ? edge / 4 * 3 : edge / 3 * 2) {
        const struct shape shape = cube_shape(GEMM, precision, edge);
        if (shape_flops(&shape) <= flops && shape_bytes(&shape) <= bytes)
            break;
    }
    return edge;
}

struct shape shapes_member(enum precision precision, enum shape_class shape_class, int64_t edge)
{
    const int64_t work = edge * edge * edge;
    struct shape shape = cube_shape(GEMM, precision, edge);
    if (shape_class == CLASS_LARGE) {
        shape.m = shape.n = larger(edge, LEAST_LARGE_EDGE);
        const int64_t depth = divide_up(work, shape.m * shape.n);
        shape.k = round_up(depth, depth < 64 ? 16 : 128);
    } else if (shape_class == CLASS_DEEP) {
        shape.m = shape.n = larger(edge / 4, LEAST_DEEP_SIDE);
        shape.k = 64 * shape.m;
    } else if (shape_class == CLASS_THIN) {
        shape.m = shape.k = THIN_WIDTH;
        shape.n = larger(work / THIN_WIDTH / THIN_WIDTH, LEAST_THIN_LENGTH);
    }
    return shape;
}

static struct shape awkward(struct shape shape)
{
    shape.m += 3;
    shape.n += 5;
    shape.k += 29;
    return shape;
}

/* Thin calls come three ways round. */
static struct shape_list thin_shapes(enum precision precision, int64_t top_edge)
{
    const int64_t length = shapes_member(precision, CLASS_THIN, smaller(top_edge / 3, 512)).n;
    return (struct shape_list){3,
                               {{GEMM, precision, 48, 40, length / 2 + 1537},
                                {GEMM, precision, length / 8 + 1539, 61, 256},
                                {GEMM, precision, 16, length, 27}}};
}

struct shape_list shapes_of_class(enum precision precision, enum shape_class shape_class,
                                  int64_t top_edge)
{
    if (shape_class == CLASS_THIN)
        return thin_shapes(precision, top_edge);
    const int64_t edge = shape_class == CLASS_LARGE  ? top_edge
                         : shape_class == CLASS_DEEP ? top_edge / 4
                                                     : smaller(top_edge / 2, MOST_SMALL_EDGE);
    /* The lesser sizes count only where the class has members that small. */
    struct shape_list list = {0};
    for (int64_t size = edge / 4; size <= edge; size *= 2) {
        const struct shape member = shapes_member(precision, shape_class, size);
        if (size == edge)
            list.shapes[list.count++] = member;
        else if (member.m < shapes_member(precision, shape_class, 2 * size).m)
            list.shapes[list.count++] = size == edge / 4 ? awkward(member) : member;
    }
    return list;
}

struct shape_list shapes_for_solving(enum precision precision, int64_t top_edge)
{
    return (struct shape_list){
        1,
        {cube_shape(TRSM, precision, larger(top_edge / 2, smaller(top_edge, LEAST_USEFUL_ORDER)))}};
}

struct shape_list shapes_for_direct(enum precision precision, int64_t top_edge)
{
    const int64_t edge = smaller(top_edge / 4, 384);
    return (struct shape_list){
        2,
        {awkward(cube_shape(GEMM, precision, edge)), shapes_member(precision, CLASS_THIN, edge)}};
}
