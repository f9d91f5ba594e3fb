/* Turns the steps of a plan into transfers and kernel launches. */
#ifndef SHUNTBLAS_OPENCL_STEPS_H
#define SHUNTBLAS_OPENCL_STEPS_H

#include "opencl/buffers.h"
#include "opencl/pipeline.h"
#include "opencl/program.h"

/* Storing and adding up one more plane costs about as much as this many steps of k. */
enum { LEAST_SLICE_DEPTH = 128 };

struct step_context {
    const struct plan *plan;
    const struct program *program;
    const struct buffers *buffers;
    const struct profile *profile;
    struct pipeline *pipeline;
    bool flushes_subnormals;
    unsigned skipped_kinds; /* a bit for each kind of step that a measurement leaves out */
};

/* A step_taker, whose context is a struct step_context. */
bool take_step(void *context, const struct step *step);

#endif
