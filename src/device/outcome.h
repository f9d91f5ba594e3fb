/* How a piece of work on a device ended. */
#ifndef SHUNTBLAS_DEVICE_OUTCOME_H
#define SHUNTBLAS_DEVICE_OUTCOME_H

/* From best to worst. */
enum outcome {
    OUTCOME_DONE,
    OUTCOME_DECLINED,        /* the device would not give the CPU's result for these values */
    OUTCOME_SHORT_OF_MEMORY, /* the work needs more memory than the device can give now */
    OUTCOME_FAILED
};

static inline enum outcome outcome_worse(enum outcome a, enum outcome b)
{
    return a > b ? a : b;
}

#endif
