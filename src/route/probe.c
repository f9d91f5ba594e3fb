#include "route/probe.h"

#include "base/arithmetic.h"
#include "base/statistics.h"
#include "cpu/execute.h"
#include "matrix/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The two inputs overlap, but for one line, so that they are never taken for the same matrix. */
enum { SECOND_INPUT_OFFSET = 64 };

bool scratch_open(struct scratch *scratch, int64_t input_bytes, int64_t output_bytes)
{
    const size_t bytes = (size_t)(input_bytes + SECOND_INPUT_OFFSET + output_bytes);
    char *const memory = malloc(bytes);
    if (!memory)
        return false;
    *scratch = (struct scratch){memory, memory + input_bytes + SECOND_INPUT_OFFSET, input_bytes,
                                output_bytes};
    /* In either precision, a small number that can neither overflow when worked on in place nor
       underflow when squared. Zeros would not do, as some libraries skip them. */
    memset(memory, 0x39, bytes);
    return true;
}

void scratch_close(const struct scratch *scratch)
{
    free(scratch->inputs);
}

bool scratch_holds(const struct scratch *scratch, const struct shape *shape)
{
    const int64_t size = element_bytes(shape->precision);
    return larger(shape->m, shape->n) * shape->k * size <= scratch->input_bytes &&
           shape->m * shape->n * size <= scratch->output_bytes;
}

bool scratch_call(const struct scratch *scratch, const struct shape *shape, struct call *call)
{
    return call_of_shape(shape, scratch->inputs, scratch->inputs + SECOND_INPUT_OFFSET,
                         scratch->output, call);
}

static double probe_call(const struct subject *subject, const struct call *call, int runs)
{
    if (subject->device ? !device_takes(subject->device, call)
                        : !cpu_can_finish(subject->library, call))
        return 0;
    double best = INFINITY;
    for (int run = 0; run < runs; run++) {
        const nanoseconds start = clock_now();
        if (!subject->device)
            cpu_execute(subject->library, call, call_region(call));
        else if (engine_run_alone(call, &subject->device->executor) != OUTCOME_DONE)
            return 0;
        best = fmin(best, seconds_since(start));
    }
    return best;
}

double probe_shape(const struct subject *subject, const struct scratch *scratch,
                   const struct shape *shape, int runs)
{
    struct call call;
    return scratch_call(scratch, shape, &call) ? probe_call(subject, &call, runs) : 0;
}

double probe_typical_gemm(const struct subject *subject, const struct scratch *scratch,
                          const struct shape *shape, int runs)
{
    struct call call;
    if (!scratch_call(scratch, shape, &call))
        return 0;
    double seconds[1 + SIDE_COUNT] = {probe_call(subject, &call, runs)};
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        struct call turned = call;
        struct view *const factor = &turned.factor[side];
        factor->transposed = !factor->transposed;
        factor->stride = range_length(factor->transposed ? factor->cols : factor->rows);
        seconds[1 + side] = probe_call(subject, &turned, runs);
    }
    return median(seconds, COUNT_OF(seconds));
}
