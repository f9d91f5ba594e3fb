/* What every benchmark program needs. None of them is linked with the preload library. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

/* Seconds on a monotonic clock. */
double now(void);

/* Zeroed memory; ends the program if there is none. */
void *allocate(size_t count, size_t size);

/* Reads a command-line argument; ends the program unless it is a number from 1 to `most`. */
int parse_count(const char *text, int most);

/* A pseudo-random number in [-1, 1) that depends only on the index. */
double noise(uint64_t index);

/* Calls that shuntblas has finished on a device without rescue; 0 if it is not in the process. */
uint64_t device_calls(void);

#endif
