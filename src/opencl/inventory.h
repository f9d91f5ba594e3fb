/* The OpenCL devices of this machine. */
#ifndef SHUNTBLAS_OPENCL_INVENTORY_H
#define SHUNTBLAS_OPENCL_INVENTORY_H

#include "opencl/api.h"
#include "profile/traits.h"

enum { MOST_PLATFORMS = 16, MOST_LISTED_DEVICES = 64 };

struct listed_device {
    int index;
    cl_device_id id;
    struct traits traits;
};

struct inventory {
    const char *problem; /* why there may be devices that are not listed, or NULL */
    int platform_count, device_count;
    char platforms[MOST_PLATFORMS][NAME_SIZE];
    struct listed_device devices[MOST_LISTED_DEVICES];
};

/* Starts the drivers, on the first call only, which must not race with another. Platforms that are
   known for CPU devices come last, and unless `everything` is asked for they are left asleep once a
   GPU has been found. */
const struct inventory *inventory_take(bool everything);

#endif
