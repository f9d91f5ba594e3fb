/* A job's buffers, and the budget that they come from. */
#ifndef SHUNTBLAS_DEVICE_MEMORY_H
#define SHUNTBLAS_DEVICE_MEMORY_H

#include "base/clock.h"
#include "device/dependencies.h"

/* What the products of one lane keep from one to the next. */
enum scratch_kind {
    SCRATCH_LEFT,
    SCRATCH_RIGHT,
    SCRATCH_PARTIAL_SUMS,
    SCRATCH_RESIDUES,
    SCRATCH_COUNT
};

struct memory {
    int64_t full_budget;
    int64_t budget; /* lowered for a while after the device was short of memory */
    nanoseconds lowered_at;

    /* Of the present job. */
    int64_t bytes; /* asked for */
    int64_t slack; /* that the server may add to those, so that it can reuse larger buffers */
    bool is_exhausted;
    int buffer_count;
    struct device_matrix scratch[SIDE_LANE + 1][SCRATCH_COUNT];
    /* The first packed rows whose residues the modular family still has, over `depth`. */
    struct split_rows {
        struct range depth;
        int64_t count[SIDE_COUNT];
    } split;
    struct buffer {
        int64_t bytes; /* 0 once it is released */
        bool is_image, is_free;
        struct access_history history;
    } buffers[MOST_BUFFERS];
};

void memory_begin(struct memory *memory);

/* After a shortage: halves what the job had asked for. Returns false if too little would be left.
 */
bool memory_lower_budget(struct memory *memory);

/* The most that all buffers of a job may take. device_budget leaves part of it to the products. */
int64_t memory_limit(const struct device *device);

/* The most bytes that an image, or another buffer, may have. */
int64_t memory_largest_buffer(const struct device *device, bool is_image);

/* A buffer as a column of floats. */
struct device_matrix memory_allocate_bytes(struct device *device, int64_t bytes, bool is_image);

/* The most that memory_scratch may be asked for. */
int64_t memory_largest_scratch(const struct device *device, bool is_image);

/* The present lane's buffer of one kind, made larger if need be. */
struct device_matrix memory_scratch(struct device *device, enum scratch_kind kind, int64_t bytes,
                                    bool is_image);

#endif
