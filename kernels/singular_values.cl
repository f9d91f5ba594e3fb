/* Singular values of a real bidiagonal matrix, by bisection on its Golub-Kahan matrix: the
   symmetric tridiagonal one with a zero diagonal, and `band` beside it. Its eigenvalues are the
   singular values and their negatives.

   PROBES  work-items that search for one singular value; it divides GROUP */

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

/* How many singular values are at least `bound`, by a Sturm sequence. */
int count_from(MATRIX(const real, band), int n, real bound)
{
    const real shift = fmax(bound, LEAST_NORMAL);
    real pivot = -shift;
    int count = 0;
#pragma unroll 4
    for (int i = 0; i < 2 * n - 1; i++) {
        pivot = -shift - AT(band, i, 0) * AT(band, i, 0) / pivot;
        pivot = pivot == 0 ? LEAST_NORMAL : pivot;
        count += pivot > 0;
    }
    return count;
}

/* Finds the values, largest first, each to high relative accuracy. Positive numbers are ordered as
   their bits are, so dividing a range of bits reaches the last digit at any magnitude. */
kernel GROUP_OF(GROUP) void bisect_singular_values(MATRIX(const real, band), int n,
                                                   MATRIX(real, values))
{
    local int is_below[GROUP];
    const int item = get_local_id(0), probe = item % PROBES, index = get_global_id(0) / PROBES;
    bits low = 0;
    for (bits range = INFINITE_BITS; range > 1;) {
        range = (range + PROBES) / (PROBES + 1);
        const real bound = as_real(min(low + (probe + 1) * range, (bits)INFINITE_BITS));
        is_below[item] = index < n && count_from(PASS_MATRIX(band), n, bound) > index;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < PROBES; i++)
            low += is_below[item - probe + i] * range;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (probe == 0 && index < n)
        AT(values, index, 0) = as_real(low);
}
