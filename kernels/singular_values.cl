/* Singular values of a real bidiagonal matrix, by bisection on its Golub-Kahan matrix: the
   symmetric tridiagonal one with a zero diagonal, and `band` beside it. Its eigenvalues are the
   singular values and their negatives.

   PROBES  shifts that are tried at once for one singular value. Each takes two work-items, which
           halves the chain of divisions. 2 PROBES divides GROUP. */

#if DOUBLE_PRECISION
typedef ulong bits;
#define as_real as_double
#define LEAST_NORMAL DBL_MIN
#define INFINITE_BITS 0x7ff0000000000000
#else
typedef uint bits;
#define as_real as_float
#define LEAST_NORMAL FLT_MIN
#define INFINITE_BITS 0x7f800000
#endif

real shift_at(bits place)
{
    return fmax(as_real(min(place, (bits)INFINITE_BITS)), LEAST_NORMAL);
}

/* Eliminates towards row n of the Golub-Kahan matrix less `shift`, from its top or from its bottom.
   Counts the pivots that are not negative, so that a shift equal to a singular value is kept, and
   returns what the last one takes from that row's diagonal. */
real eliminate(MATRIX(const real, band), int n, real shift, bool from_bottom, int *count)
{
    real taken = 0;
    *count = 0;
#pragma unroll 4
    for (int i = 0; i < (from_bottom ? n - 1 : n); i++) {
        const real coupling = AT(band, from_bottom ? 2 * n - 2 - i : i, 0);
        const real pivot = -shift - taken;
        *count += pivot >= 0;
        taken = coupling * coupling / (pivot == 0 ? LEAST_NORMAL : pivot);
    }
    return taken;
}

/* Finds the values, largest first, each to high relative accuracy. Positive numbers are ordered as
   their bits are, so dividing a range of bits reaches the last digit at any magnitude. */
kernel GROUP_OF(GROUP) void bisect_singular_values(MATRIX(const real, band), int n,
                                                   MATRIX(real, values))
{
    local real taken[GROUP];
    local int counts[GROUP];
    const int item = get_local_id(0), place = item % (2 * PROBES);
    const int index = get_global_id(0) / (2 * PROBES);
    bits low = 0;
    for (bits range = INFINITE_BITS; range > 1;) {
        range = (range + PROBES) / (PROBES + 1);
        const bits start = low;
        int count = 0;
        taken[item] = eliminate(PASS_MATRIX(band), index < n ? n : 0,
                                shift_at(start + (place / 2 + 1) * range), place % 2, &count);
        counts[item] = count;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int probe = 0; probe < PROBES; probe++) {
            const int top = item - place + 2 * probe;
            const real middle =
                -shift_at(start + (probe + 1) * range) - taken[top] - taken[top + 1];
            if (counts[top] + counts[top + 1] + (middle >= 0 ? 1 : 0) > index)
                low += range;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (place == 0 && index < n)
        AT(values, index, 0) = as_real(low);
}
