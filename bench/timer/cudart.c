#include "cudart.h"

#include "../support.h"
#include "backend.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

enum { STREAM_NON_BLOCKING = 1, LINK_BYTES = 128 << 20, LINK_ROUNDS = 8 };

static struct {
    int (*allocate)(void **device, size_t bytes);
    int (*allocate_pinned)(void **host, size_t bytes);
    int (*release)(void *device);
    int (*release_pinned)(void *host);
    int (*synchronize)(void);
    int (*create_stream)(void **stream, unsigned flags);
    int (*destroy_stream)(void *stream);
    int (*copy)(void *to, const void *from, size_t bytes, copy_direction direction);
    int (*copy_async)(void *to, const void *from, size_t bytes, copy_direction direction,
                      void *stream);
    int (*copy_2d)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t run,
                   size_t count, copy_direction direction);
} cuda;

void cuda_require(int status, const char *what)
{
    if (status != 0)
        errx(EXIT_FAILURE, "%s failed with status %d", what, status);
}

void cuda_open(void)
{
    void *library = require_library("libcudart.so");
    cuda.allocate = require_symbol(library, "cudaMalloc");
    cuda.allocate_pinned = require_symbol(library, "cudaMallocHost");
    cuda.release = require_symbol(library, "cudaFree");
    cuda.release_pinned = require_symbol(library, "cudaFreeHost");
    cuda.synchronize = require_symbol(library, "cudaDeviceSynchronize");
    cuda.create_stream = require_symbol(library, "cudaStreamCreateWithFlags");
    cuda.destroy_stream = require_symbol(library, "cudaStreamDestroy");
    cuda.copy = require_symbol(library, "cudaMemcpy");
    cuda.copy_async = require_symbol(library, "cudaMemcpyAsync");
    cuda.copy_2d = require_symbol(library, "cudaMemcpy2D");
    cuda_require(cuda.synchronize(), "starting CUDA");
}

void *cuda_allocate(size_t bytes)
{
    void *device;
    cuda_require(cuda.allocate(&device, bytes), "cudaMalloc");
    return device;
}

void cuda_free(void *device)
{
    cuda_require(cuda.release(device), "cudaFree");
}

void cuda_wait(void)
{
    cuda_require(cuda.synchronize(), "cudaDeviceSynchronize");
}

void cuda_copy(copy_direction direction, void *host, void *device, size_t run, size_t pitch,
               size_t count)
{
    void *to = direction == TO_DEVICE ? device : host;
    const void *from = direction == TO_DEVICE ? host : device;
    if (run == pitch)
        cuda_require(cuda.copy(to, from, run * count, direction), "cudaMemcpy");
    else
        cuda_require(cuda.copy_2d(to, pitch, from, pitch, run, count, direction), "cudaMemcpy2D");
}

typedef struct {
    void *to, *from, *stream;
    copy_direction direction;
} transfer;

/* The best rate seen when the transfers run together: a floor must not be easy to reach. */
static double best_rate(const transfer *transfers, int count)
{
    double best = 0;
    for (int round = 0; round < LINK_ROUNDS; round++) {
        const double start = now();
        for (const transfer *t = transfers; t < transfers + count; t++)
            cuda_require(cuda.copy_async(t->to, t->from, LINK_BYTES, t->direction, t->stream),
                         "cudaMemcpyAsync");
        cuda_wait();
        best = fmax(best, count * (double)LINK_BYTES / (now() - start));
    }
    return best;
}

link_rates cuda_measure_link(void)
{
    void *host[2], *device[2], *stream[2];
    for (int i = 0; i < 2; i++) {
        device[i] = cuda_allocate(LINK_BYTES);
        cuda_require(cuda.allocate_pinned(&host[i], LINK_BYTES), "cudaMallocHost");
        cuda_require(cuda.create_stream(&stream[i], STREAM_NON_BLOCKING), "cudaStreamCreate");
    }
    const transfer both[] = {{device[0], host[0], stream[0], TO_DEVICE},
                             {host[1], device[1], stream[1], TO_HOST}};
    const link_rates rates = {best_rate(&both[0], 1), best_rate(&both[1], 1), best_rate(both, 2)};
    for (int i = 0; i < 2; i++) {
        cuda_free(device[i]);
        cuda_require(cuda.release_pinned(host[i]), "cudaFreeHost");
        cuda_require(cuda.destroy_stream(stream[i]), "cudaStreamDestroy");
    }
    return rates;
}
