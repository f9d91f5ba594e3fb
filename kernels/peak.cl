/* Kernels that measure a device's peak rates, for the tuner. Follows common.cl, and on a device
   with tensor cores also tensor.cl.

   WIDTH   reals in one of the device's own vectors
   CHAINS  independent sums, enough to hide the latency of the arithmetic
   TURNS   steps of each chain */

typedef JOIN(PACKED, WIDTH) native_vector;

/* The start comes from the host and the result is stored, so the compiler cannot drop any work. */
kernel void multiply_add(global packed *results, real start)
{
    const native_vector factor = (native_vector)(start);
    native_vector sums[CHAINS];
    UNROLL
    for (int i = 0; i < CHAINS; i++)
        sums[i] = (native_vector)(start * (get_local_id(0) + i));
    for (int turn = 0; turn < TURNS; turn += 16) {
        UNROLL
        for (int i = 0; i < 16 * CHAINS; i++)
            sums[i % CHAINS] = sums[i % CHAINS] * factor + factor;
    }
    INDEXED_VECTOR(WIDTH) total = {sums[0]};
    UNROLL
    for (int i = 1; i < CHAINS; i++)
        total.whole += sums[i];
    UNROLL
    for (int e = 1; e < WIDTH; e++)
        total.parts[0] += total.parts[e];
    results[get_global_id(0)] = total.parts[0];
}

#ifdef WARP
kernel void multiply_add_fragments(global double *results, real start)
{
    const double2 factors = (double2)(start * get_local_id(0), start);
    double sums[CHAINS][4];
    UNROLL
    for (int i = 0; i < 4 * CHAINS; i++)
        sums[i / 4][i % 4] = start * i;
    for (int turn = 0; turn < TURNS; turn++) {
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            multiply_fragments(sums[i], factors, factors, factors);
    }
    double total = 0;
    UNROLL
    for (int i = 0; i < 4 * CHAINS; i++)
        total += sums[i / 4][i % 4];
    results[get_global_id(0)] = total;
}
#endif

/* From the buffer's first half to its second. */
kernel void copy_half(global uint4 *buffer, real unused)
{
    buffer[get_global_size(0) + get_global_id(0)] = buffer[get_global_id(0)];
}
