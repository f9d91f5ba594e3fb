/* How a region of a call is cut so that it streams through a device in bounded memory. */
#ifndef SHUNTBLAS_STREAM_PLAN_H
#define SHUNTBLAS_STREAM_PLAN_H

#include "profile/kernel.h"
#include "stream/step.h"

/* No column of a transfer is longer, so the smallest chunk always holds a whole one. */
enum { LONGEST_RUN = 32768 };

struct limits {
    struct kernel_choice kernel;
    int64_t compute_units;
    int64_t operations_per_byte;                          /* see profile_operations_per_byte */
    int64_t budget, largest_buffer, largest_packed_right; /* bytes */
};

static inline int64_t limits_full_launch(const struct limits *limits)
{
    return kernel_full_launch(&limits->kernel, limits->compute_units);
}

enum schedule {
    SCHEDULE_STRIPS,  /* panels span all of k, stay packed, and each completes a strip */
    SCHEDULE_BLOCKS,  /* one block at a time accumulates while k streams past */
    SCHEDULE_TRIANGLE /* trmm and trsm, in the order that working in place demands */
};

struct plan {
    struct call call;
    struct region region;
    struct limits limits;
    enum schedule schedule;
    bool direct;
    int64_t block[SIDE_COUNT]; /* rows of each factor that are packed at one time */
    int64_t panel[SIDE_COUNT]; /* rows in one upload */
    int64_t depth;             /* the most depth in one upload */
    int64_t head_start;        /* in strips, the depth that is multiplied before any strip */
    int64_t pitch;             /* depth of the packed buffers */
    int64_t bytes[SLOT_COUNT];
};

/* For trmm and trsm the region must span the triangle, and in a batch it must be whole products,
   which are all cut alike. Returns false if no cut fits the limits. */
bool plan_make(struct plan *plan, const struct call *call, struct region region,
               const struct limits *limits);

int64_t plan_bytes(const struct plan *plan);

/* How much of the head start goes up at one time. */
int64_t plan_head_start_slice(const struct plan *plan);

/* In strips, the side whose block stays packed while the other side's blocks pass by. */
enum side plan_kept_side(const struct plan *plan);

/* her2k's two terms have different alphas, so a complex one cannot wait for the merge. */
static inline bool plan_scales_on_device(const struct call *call)
{
    return call->routine == HER2K && call->alpha.imaginary != 0;
}

/* Hands over the steps in order: the same ones every time. */
void plan_walk(const struct plan *plan, step_taker *take, void *context);

#endif
