#include "matrix/bit_screen.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The pattern of a bound, which is first brought into the range of normal numbers. */
static uint64_t bits_of(double bound, enum precision precision)
{
    const bool is_single = precision == SINGLE;
    const double normal =
        fmin(fmax(bound, is_single ? FLT_MIN : DBL_MIN), is_single ? FLT_MAX : DBL_MAX);
    union element element = {.doubles = {0}};
    scalar_store(precision, &element, (struct scalar){normal, 0});
    uint64_t bits;
    memcpy(&bits, &element, sizeof bits);
    return bits;
}

struct bit_screen bit_screen_make(struct screen screen, enum precision precision)
{
    if (screen.least == 0 && screen.most == 0)
        return (struct bit_screen){0};
    const enum precision real = real_precision(precision);
    const uint64_t sign = UINT64_C(1) << (real == SINGLE ? 31 : 63);
    const uint64_t in_each_real = real == SINGLE ? UINT64_C(0x100000001) : 1;
    const uint64_t most = screen.most == 0 ? sign - 1 : bits_of(screen.most, real);
    const uint64_t least = screen.least == 0 ? 0 : bits_of(screen.least, real);
    return (struct bit_screen){in_each_real * sign, in_each_real * (sign - 1 - most),
                               in_each_real * (sign - least)};
}

bool bit_screen_passes(const struct bit_screen *screen, const char *reals, int64_t bytes)
{
    typedef uint64_t word_pair __attribute__((vector_size(16)));
    const struct bit_screen bits = *screen;
    if (!bits.signs || bytes <= 0)
        return true;
    const int64_t rest = bytes % (int64_t)sizeof(word_pair);
    word_pair words = {0};
    memcpy(&words, reals + bytes - rest, (size_t)rest);
    word_pair caught = BIT_SCREEN_CATCH(bits, words & ~bits.signs);
    for (int64_t at = 0; at < bytes - rest; at += (int64_t)sizeof(word_pair)) {
        word_pair next;
        memcpy(&next, reals + at, sizeof next);
        caught |= BIT_SCREEN_CATCH(bits, next & ~bits.signs);
    }
    return ((caught[0] | caught[1]) & bits.signs) == 0;
}
