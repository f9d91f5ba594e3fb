/* The commands that a client gives the server for one device. */
#ifndef SHUNTBLAS_PROTOCOL_COMMAND_H
#define SHUNTBLAS_PROTOCOL_COMMAND_H

#include "profile/kernel.h"

/* Each lane is an in-order queue. Transfers and launches are numbered from 1 within their lane. */
enum lane { LANE_MAIN, LANE_SIDE, LANE_UP, LANE_DOWN, LANE_COUNT };

enum {
    MOST_BUFFERS = 256,  /* in one job */
    MOST_PROGRAMS = 128, /* in one channel */
    MOST_IN_FLIGHT = 64, /* commands of one lane that have been sent and have not completed */
    MOST_PARAMETERS = 48,
    PARAMETER_BYTES = 320,
    KERNEL_NAME_SIZE = 40,
    IMAGE_ROW_BYTES = PACKED_IMAGE_WIDTH * PIXEL_BYTES
};

/* Kernels index floats with 32 bits. */
#define LARGEST_BUFFER ((INT64_C(8) << 30) - (1 << 20))

enum command_kind {
    COMMAND_ALLOCATE,
    COMMAND_RELEASE,
    COMMAND_TRANSFER, /* up or down, as its lane says */
    COMMAND_LAUNCH,
    COMMAND_END,    /* of a job: waits for its commands, frees its buffers and clears its fault */
    COMMAND_BUILD,  /* the channel's build request */
    COMMAND_APPROVE /* spares other clients the check of a program */
};

/* A buffer may be given up to `most_bytes`, so that one from an earlier job can serve. */
struct allocate_command {
    int64_t bytes, most_bytes, is_image;
};

/* Moves `count` columns of `length` bytes between a buffer and dense memory in the rings. */
struct transfer_command {
    int64_t offset, stride, length, count, ring_offset;
};

/* A size of 0 marks a buffer, whose number takes one byte of `values`. */
struct launch_command {
    char kernel[KERNEL_NAME_SIZE];
    int64_t groups[2], group[2];
    uint8_t parameter_count, sizes[MOST_PARAMETERS], values[PARAMETER_BYTES];
};

struct device_command {
    int32_t kind, lane;
    int64_t object;            /* the number of the buffer or program, which the client chooses */
    int64_t waits[LANE_COUNT]; /* how many commands of each lane must complete first */
    union {
        struct allocate_command allocate;
        struct transfer_command transfer;
        struct launch_command launch;
    };
};

/* What a client's earlier commands have made. */
struct command_context {
    int64_t ring_bytes;
    int64_t buffer_bytes[MOST_BUFFERS]; /* 0 where there is none */
    bool has_program[MOST_PROGRAMS];
    int64_t received[LANE_COUNT];
};

/* Whether a command is well formed and stays within the client's own objects. If so, its effect is
   entered in the context. */
bool command_accept(const struct device_command *command, struct command_context *context);

#endif
