/* The calls that stand for each class, sized to the device's speed. */
#ifndef SHUNTBLAS_TOOL_TUNE_SHAPES_H
#define SHUNTBLAS_TOOL_TUNE_SHAPES_H

#include "tool/tune/trial.h"

/* The edge of the largest cube that is timed, in a run of `seconds`. */
int64_t shapes_top_edge(enum precision precision, const struct traits *traits,
                        const struct capacity *capacity, double seconds);

/* A gemm of the class with about edge^3 multiply-adds, as far as the class allows. */
struct shape shapes_member(enum precision precision, enum shape_class shape_class, int64_t edge);

/* A spread of the class's calls, some of them off every tile. */
struct shape_list shapes_of_class(enum precision precision, enum shape_class shape_class,
                                  int64_t top_edge);

struct shape_list shapes_for_solving(enum precision precision, int64_t top_edge);

struct shape_list shapes_for_direct(enum precision precision, int64_t top_edge);

#endif
