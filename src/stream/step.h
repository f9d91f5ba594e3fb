/* The steps of a plan. The device layer overlaps them in any way that gives the result of running
   them one after another. All sizes are in elements of the call's precision. */
#ifndef SHUNTBLAS_STREAM_STEP_H
#define SHUNTBLAS_STREAM_STEP_H

#include "matrix/call.h"

/* Enough that transfers can run ahead of the kernels, and behind them. */
enum { INPUT_SLOTS = 6, OUTPUT_SLOTS = 3 };

/* The device's buffers. */
enum slot {
    FIRST_INPUT,                              /* pieces of operands, as they were stored */
    FIRST_OUTPUT = FIRST_INPUT + INPUT_SLOTS, /* dense column-major blocks of the product */
    PACKED_LEFT = FIRST_OUTPUT + OUTPUT_SLOTS,
    PACKED_RIGHT,
    HEAD_START,   /* the whole product, over the first part of k */
    PARTIAL_SUMS, /* for launches that split k */
    SLOT_COUNT
};

/* A piece of a factor, unpacked, at the start of a slot. */
struct source {
    enum slot slot;
    int64_t rows, depth;
    bool transposed, conjugated;
    struct scalar scale; /* applied after conjugation */
};

struct upload_step {
    enum slot slot;
    struct view view; /* not transposed */
};

/* Writes whole tiles of rows, and whole steps of depth, padding both with zeros. */
struct pack_step {
    struct source source;
    enum side side;
    int64_t first_row, first_depth;
};

/* Sums that a product is added to: a block of a slot. A stride of 0 means that there are none. */
struct earlier_sums {
    enum slot slot;
    int64_t first, stride;
};

struct multiply_step {
    struct source unpacked[SIDE_COUNT]; /* if the plan is direct; else the packed buffers serve */
    struct range rows[SIDE_COUNT], depth;
    enum slot output;
    struct earlier_sums earlier;
};

/* For adding to what the step itself has written. */
static inline struct earlier_sums own_sums(const struct multiply_step *step)
{
    return (struct earlier_sums){step->output, 0, range_length(step->rows[LEFT])};
}

/* output = inverse(triangle) * (alpha * right_hand_sides - output), by substitution. */
struct solve_step {
    struct source triangle, right_hand_sides;
    enum side side; /* the triangle's */
    enum slot output;
    bool output_is_zero;
};

/* Merges a slot into the program's matrix, in whole columns. */
struct download_step {
    enum slot slot;
    struct region region;
    struct scalar alpha;
    bool last_column_first;
};

enum step_kind { STEP_UPLOAD, STEP_PACK, STEP_MULTIPLY, STEP_SOLVE, STEP_DOWNLOAD };

struct step {
    enum step_kind kind;
    union {
        struct upload_step upload;
        struct pack_step pack;
        struct multiply_step multiply;
        struct solve_step solve;
        struct download_step download;
    };
};

/* Returns false to end the walk. */
typedef bool step_taker(void *context, const struct step *step);

#endif
