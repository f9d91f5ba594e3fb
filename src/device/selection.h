/* Which of the listed devices this process uses. */
#ifndef SHUNTBLAS_DEVICE_SELECTION_H
#define SHUNTBLAS_DEVICE_SELECTION_H

#include "base/node.h"
#include "device/device_set.h"
#include "protocol/inventory.h"

struct selection {
    int count;
    const struct listed_device *devices[MOST_DEVICES];
    const struct listed_device *spare; /* for when the default device fails; may be NULL */
    int ranks_per_device; /* how many processes of this node must fit into each one's memory */
};

/* `wanted` is the value of SHUNTBLAS_DEVICE, or NULL for the best device: a GPU if there is one.
   The ranks of a node are dealt out over the wanted devices, or over all of the best kind. */
struct selection select_devices(const struct inventory *inventory, const char *wanted,
                                struct local_rank rank);

#endif
