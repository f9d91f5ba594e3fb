/* The OpenCL devices that a server sees. */
#ifndef SHUNTBLAS_PROTOCOL_INVENTORY_H
#define SHUNTBLAS_PROTOCOL_INVENTORY_H

#include "profile/traits.h"

enum { MOST_PLATFORMS = 16, MOST_LISTED_DEVICES = 64 };

struct listed_device {
    int index;
    struct traits traits;
};

struct inventory {
    char problem[NAME_SIZE]; /* why there may be devices that are not listed, or empty */
    int platform_count, device_count;
    char platforms[MOST_PLATFORMS][NAME_SIZE];
    struct listed_device devices[MOST_LISTED_DEVICES];
};

/* The default for SHUNTBLAS_MEMORY. Memory that is shared with the host is also the program's. */
static inline int64_t default_budget(const struct traits *traits)
{
    return traits->memory_bytes / (traits->shares_memory ? 4 : 2);
}

#endif
