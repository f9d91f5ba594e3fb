/* What the tuner asks of the process that drives the device, and what it gets back. Both are sent,
   hashed and stored as they lie in memory, so they hold no pointers and no padding. */
#ifndef SHUNTBLAS_TOOL_TUNE_TRIAL_H
#define SHUNTBLAS_TOOL_TUNE_TRIAL_H

#include "base/clock.h"
#include "profile/profile.h"

#include <math.h>

enum { MOST_SHAPES = 3 };

/* All of a profile that bears on the calls of one precision and class. */
struct setup {
    struct kernel_choice kernel; /* first, so that the offsets of kernel_keys hold here too */
    struct transfer_choice transfer;
    int64_t gflops;
    struct lapack_choice lapack;
};

enum measure {
    MEASURE_CALL, /* whole, copies included */
    MEASURE_MULTIPLY,
    MEASURE_PACK,
    MEASURE_UPLOAD,
    MEASURE_DOWNLOAD,
    MEASURE_NOTHING,      /* only build and check the kernels, in complex too */
    MEASURE_LAPACK_CHECK, /* likewise for all LAPACK routines */
    MEASURE_CAPACITY
};

/* The holder may fall back to a simpler kernel, as it would in a program. A challenger may not. */
enum role { HOLDER, CHALLENGER, ROLE_COUNT };

struct shape_list {
    int64_t count;
    struct shape shapes[MOST_SHAPES]; /* the cheapest first */
};

struct trial {
    enum measure measure;
    enum precision precision;
    int64_t setup_count;
    struct setup setups[ROLE_COUNT];
    struct shape_list list;
    nanoseconds effort; /* for each shape */
    double hopeless;    /* the trial ends at a shape where the challenger takes this much longer */
};

/* What the device can do at best. */
struct capacity {
    double flops_per_second, copied_bytes_per_second /* read plus written */, launch_seconds;
    int64_t vector_width;
};

enum ending {
    ENDED_WELL,
    ENDED_UNUSABLE,
    ENDED_WRONG,
    ENDED_IN_FAULT,
    ENDED_IN_CRASH,
    ENDED_LATE,
    ENDED_WITH_TUNER,
    ENDING_COUNT
};

struct result {
    enum ending ending;
    int shape_count; /* that were timed */
    double seconds[ROLE_COUNT][MOST_SHAPES];
    struct capacity capacity;
};

/* The geometric mean of the challenger's times over the holder's. Infinite after a failure. */
static inline double result_ratio(const struct result *result)
{
    if (result->ending != ENDED_WELL)
        return INFINITY;
    double product = 1;
    for (int i = 0; i < result->shape_count; i++)
        product *= result->seconds[CHALLENGER][i] / result->seconds[HOLDER][i];
    return pow(product, 1.0 / result->shape_count);
}

#endif
