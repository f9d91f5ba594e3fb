/* The little of the CUDA runtime that the cuBLAS peer and the floor need. */
#ifndef BENCH_CUDART_H
#define BENCH_CUDART_H

#include <stddef.h>

/* The values of cudaMemcpyKind. */
typedef enum { TO_DEVICE = 1, TO_HOST = 2 } copy_direction;

/* In bytes a second, from and to pinned memory; two_way is the sum of both directions. */
typedef struct {
    double upload, download, two_way;
} link_rates;

/* Ends the program unless the status of a CUDA or cuBLAS function is success. */
void cuda_require(int status, const char *what);

/* Loads the runtime. Call before any of the functions below. */
void cuda_open(void);

void *cuda_allocate(size_t bytes);
void cuda_free(void *device);
void cuda_wait(void);

/* Copies `count` runs of `run` bytes, which start `pitch` bytes apart on both sides. */
void cuda_copy(copy_direction direction, void *host, void *device, size_t run, size_t pitch,
               size_t count);

link_rates cuda_measure_link(void);

#endif
