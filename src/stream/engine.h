/* Shares a call among devices and the CPU, and sees it finished whatever the devices do. */
#ifndef SHUNTBLAS_STREAM_ENGINE_H
#define SHUNTBLAS_STREAM_ENGINE_H

#include "cpu/library.h"
#include "stream/plan.h"

enum { MOST_DEVICES = 16 };

/* From best to worst. */
enum outcome {
    OUTCOME_DONE,
    OUTCOME_DECLINED,        /* the device would not give the IEEE result for these operands */
    OUTCOME_SHORT_OF_MEMORY, /* its limits are now lower, so another plan may work */
    OUTCOME_FAILED
};

struct progress {
    enum outcome outcome;
    int64_t columns; /* merged, over all downloads in order; everything else is untouched */
};

/* A device, as the engine sees it. One thread uses it at a time. */
struct executor {
    /* Gets ready for a call of this shape. */
    enum outcome (*prepare)(struct executor *executor, const struct shape *shape,
                            struct limits *limits);
    /* Starts on `plan` and returns at once. */
    void (*start)(struct executor *executor);
    /* Once this returns, the executor no longer touches the program's memory. */
    struct progress (*finish)(struct executor *executor);
    struct plan plan;
};

struct team {
    int size;
    struct executor *members[MOST_DEVICES];
    double shares[MOST_DEVICES]; /* of the work; the CPU takes what is left of 1 */
    /* Also finishes what a device could not. Where it is NULL, that part stays undone. */
    struct cpu_library *cpu;
};

/* Returns the worst outcome among the members. */
enum outcome engine_run(const struct call *call, const struct team *team);

/* Runs a call on one device, with no CPU behind it: for checks and measurements. */
enum outcome engine_run_alone(const struct call *call, struct executor *executor);

#endif
