/* Why a call ran where it did. */
#ifndef SHUNTBLAS_ROUTE_REASON_H
#define SHUNTBLAS_ROUTE_REASON_H

#include <stdbool.h>

enum reason {
    REASON_FORCED,
    REASON_FASTER,
    REASON_THRESHOLD,
    /* The call stays on the CPU: */
    REASON_SMALL,
    REASON_INVALID,
    REASON_MODE,
    REASON_SLOWER,
    REASON_NOT_YET,
    REASON_WARMING_UP,
    REASON_BUSY,
    REASON_NO_DEVICE,
    REASON_PRECISION,
    REASON_ROUNDING,
    REASON_LIBRARY,
    REASON_MEMORY,
    /* The CPU had to finish it: */
    REASON_OPERANDS,
    REASON_DEVICE_FAILED,
    REASON_COUNT
};

/* As the log spells them. */
extern const char *const reason_names[REASON_COUNT + 1];

static inline bool reason_is_for_device(enum reason reason)
{
    return reason < REASON_SMALL;
}

/* Whether the call stayed on the CPU although a fast, warm and idle GPU might have taken it. */
static inline bool reason_leaves_room(enum reason reason)
{
    return reason >= REASON_MODE && reason <= REASON_NO_DEVICE;
}

#endif
