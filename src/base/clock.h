/* Monotonic time. Whole nanoseconds leave the program's floating-point flags alone. */
#ifndef SHUNTBLAS_BASE_CLOCK_H
#define SHUNTBLAS_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

typedef int64_t nanoseconds;

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static inline nanoseconds clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

/* Stops at a span that no call reaches, so that sums cannot overflow. */
static inline nanoseconds to_nanoseconds(double seconds)
{
    return (nanoseconds)((seconds < 1e6 ? seconds : 1e6) * (double)SECOND);
}

static inline double to_seconds(nanoseconds time)
{
    return (double)time / (double)SECOND;
}

static inline double seconds_since(nanoseconds start)
{
    return to_seconds(clock_now() - start);
}

#endif
