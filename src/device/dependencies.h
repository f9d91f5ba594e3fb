/* Finds the earlier operations of other lanes that an operation must wait for, from the blocks that
   each reads and writes. */
#ifndef SHUNTBLAS_DEVICE_DEPENDENCIES_H
#define SHUNTBLAS_DEVICE_DEPENDENCIES_H

#include "device/matrix.h"
#include "protocol/command.h"

enum { REMEMBERED_ACCESSES = 64 };

/* A block of a buffer, in bytes. */
struct access {
    struct range extent; /* from its first byte to its last */
    struct range rows;   /* within each column of `stride` bytes */
    int64_t stride;
    bool is_write;
    int64_t operation; /* its number within its lane */
};

/* What each lane has lately done to one buffer. */
struct access_history {
    struct lane_history {
        int64_t count;
        /* The last of the forgotten operations, which count as having touched everything. */
        int64_t forgotten_read, forgotten_write;
        struct access recent[REMEMBERED_ACCESSES];
    } lanes[LANE_COUNT];
};

void history_clear(struct access_history *history);

/* Notes that an operation reads or writes a view, and raises `waits` to the last operation of each
   other lane that conflicts with it. */
void history_add(struct access_history *history, struct device_matrix view, bool is_write,
                 enum lane lane, int64_t operation, int64_t waits[LANE_COUNT]);

#endif
