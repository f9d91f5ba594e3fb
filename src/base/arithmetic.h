/* Small integer helpers. */
#ifndef SHUNTBLAS_BASE_ARITHMETIC_H
#define SHUNTBLAS_BASE_ARITHMETIC_H

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

enum { CACHE_LINE = 64 }; /* bytes */

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Where the bounds cross, `most` wins. */
static inline int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return smaller(larger(value, least), most);
}

static inline int64_t divide_up(int64_t value, int64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return divide_up(value, unit) * unit;
}

static inline int64_t round_down(int64_t value, int64_t unit)
{
    return value / unit * unit;
}

#endif
