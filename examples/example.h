/* Helpers shared by the examples. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

static inline double seconds_now(void)
{
    struct timespec clock;
    timespec_get(&clock, TIME_UTC);
    return (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
}

static inline void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

static inline int number_argument(const char *name, const char *text, int largest)
{
    char *rest;
    const long number = strtol(text, &rest, 10);
    if (*rest != '\0' || number < 1 || number > largest)
        errx(EXIT_FAILURE, "%s must be a number from 1 to %d, not '%s'", name, largest, text);
    return (int)number;
}

/* The same sequence on every run, from Knuth's linear congruential generator. */
static inline uint32_t next_random(void)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

#endif
