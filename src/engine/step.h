/* The steps of a plan. An executor may overlap them in any way that gives the result of running
   them one after another. All sizes are in elements of the call's precision. */
#ifndef SHUNTBLAS_ENGINE_STEP_H
#define SHUNTBLAS_ENGINE_STEP_H

#include "matrix/call.h"

/* Enough that transfers can run ahead of the kernels, and behind them. */
enum { INPUT_SLOTS = 6, OUTPUT_SLOTS = 3 };

/* The device's buffers. */
enum slot {
    FIRST_INPUT,                              /* pieces of operands, as they were stored */
    FIRST_OUTPUT = FIRST_INPUT + INPUT_SLOTS, /* dense column-major blocks of the product */
    PACKED_LEFT = FIRST_OUTPUT + OUTPUT_SLOTS,
    PACKED_RIGHT,
    PARTIAL_SUMS, /* for the executor, when it splits k */
    SLOT_COUNT
};

/* A piece of a factor, unpacked, at the start of a slot. */
struct source {
    enum slot slot;
    int64_t rows, depth, row_stride, depth_stride;
    bool conjugated;
    struct scalar scale; /* applied after conjugation */
};

struct upload_step {
    enum slot slot;
    struct view view; /* not transposed */
    bool must_be_finite;
};

/* Writes whole tiles of rows, and whole steps of depth, padding both with zeros. */
struct pack_step {
    struct source source;
    enum side side;
    int64_t first_row, first_depth;
};

struct multiply_step {
    struct source unpacked[SIDE_COUNT]; /* if the plan is direct; else the packed buffers serve */
    struct range rows[SIDE_COUNT], depth;
    enum slot output;
    bool accumulate;
};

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
