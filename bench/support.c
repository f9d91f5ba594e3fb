#include "support.h"

#include <dlfcn.h>
#include <err.h>
#include <shuntblas.h>
#include <stdlib.h>
#include <time.h>

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        err(EXIT_FAILURE, "cannot allocate %zu items of %zu bytes", count, size);
    return memory;
}

int parse_count(const char *text, int most)
{
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > most)
        errx(EXIT_FAILURE, "'%s' is not a number from 1 to %d", text, most);
    return (int)count;
}

double noise(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
    return (double)(int64_t)(bits ^ (bits >> 32)) * 0x1p-63;
}

uint64_t device_calls(void)
{
    uint64_t (*read_counter)(shuntblas_counter) = dlsym(RTLD_DEFAULT, "shuntblas_read_counter");
    return read_counter ? read_counter(SHUNTBLAS_DEVICE_CALLS) : 0;
}
