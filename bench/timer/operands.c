#include "operands.h"

#include "../support.h"
#include "parallel.h"

#include <err.h>
#include <stdlib.h>

/* Filling gigabytes takes longer than multiplying them, so the numbers are kept between calls. */
typedef struct {
    void *data;
    size_t capacity; /* in bytes */
    size_t filled;   /* in real numbers */
    bool is_double;
    uint64_t seed;
} pool;

static void fill(void *context, size_t begin, size_t end)
{
    const pool target = *(const pool *)context;
    for (size_t i = begin; i < end; i++) {
        if (target.is_double)
            ((double *)target.data)[i] = noise(target.seed + i);
        else
            ((float *)target.data)[i] = (float)noise(target.seed + i);
    }
}

static void *take(pool *source, const blas_call *call, const matrix *x)
{
    const size_t bytes = matrix_bytes(call, x);
    if (bytes > source->capacity) {
        void *larger = realloc(source->data, bytes);
        if (!larger)
            err(EXIT_FAILURE, "cannot allocate %zu bytes", bytes);
        source->data = larger;
        source->capacity = bytes;
    }
    if (source->is_double != call->is_double)
        source->filled = 0;
    source->is_double = call->is_double;
    const size_t count = bytes / (call->is_double ? sizeof(double) : sizeof(float));
    if (count > source->filled) {
        in_parallel(fill, source, source->filled, count, 1);
        source->filled = count;
    }
    return source->data;
}

static void set_diagonal(const blas_call *call, double value)
{
    for (int i = 0; i < call->k; i++)
        matrix_set(call, &call->a, i, i, value);
}

void operands_attach(blas_call *call)
{
    static pool a, b = {.seed = UINT64_C(1) << 40}, c = {.seed = UINT64_C(2) << 40};
    if (call_reads_output(call))
        c.filled = 0; /* it holds earlier results */
    call->a.data = take(&a, call, &call->a);
    call->b.data = take(&b, call, &call->b);
    call->c.data = take(&c, call, &call->c);
    if (call_in_place(call))
        set_diagonal(call, call_diagonal(call));
}

void operands_detach(const blas_call *call)
{
    if (call_in_place(call))
        set_diagonal(call, 0.5);
}
