/* IEEE doubles as bit patterns, for devices on which FP64 is slow or missing. */

#define SIGN_BIT (1UL << 63)
#define INFINITE_BITS (0x7ffUL << 52)
#define NAN_BITS (0xfffUL << 51)

int bit_length(ulong number)
{
    return 64 - (int)clz(number);
}

/* A finite double's magnitude is significand * 2^exponent. */
ulong significand_of(ulong bits)
{
    return (bits & ((1UL << 52) - 1)) | (bits & INFINITE_BITS ? 1UL << 52 : 0);
}

int exponent_of(ulong bits)
{
    return max((int)(bits >> 52) & 0x7ff, 1) - 1075;
}

/* The lowest bit of the result is also set if any bit is lost. */
ulong shift_right_sticky(ulong number, int count)
{
    count = min(count, 63);
    return number >> count | ((number & ((1UL << count) - 1)) != 0);
}

/* The double nearest to significand * 2^exponent, with ties to even. */
ulong rounded_double(ulong sign, ulong significand, int exponent)
{
    if (significand == 0)
        return 0;
    const int biased = exponent + bit_length(significand) + 1022;
    significand = shift_right_sticky(significand << clz(significand), max(1 - biased, 0));
    const ulong kept = significand >> 11;
    const ulong rounded = kept + ((significand & 0x7ff) + (kept & 1) > 0x400);
    return sign | min(((ulong)(clamp(biased, 1, 2047) - 1) << 52) + rounded, INFINITE_BITS);
}

ulong double_sum(ulong a, ulong b)
{
    const bool a_is_larger = (a & ~SIGN_BIT) >= (b & ~SIGN_BIT);
    const ulong large = a_is_larger ? a : b;
    const ulong small = a_is_larger ? b : a;
    if ((large & INFINITE_BITS) == INFINITE_BITS)
        return (large ^ small) == SIGN_BIT ? NAN_BITS : large;
    const int spare_bits = 10;
    const ulong first = significand_of(large) << spare_bits;
    const ulong second = shift_right_sticky(significand_of(small) << spare_bits,
                                            exponent_of(large) - exponent_of(small));
    return rounded_double(large & SIGN_BIT, (a ^ b) & SIGN_BIT ? first - second : first + second,
                          exponent_of(large) - spare_bits);
}
