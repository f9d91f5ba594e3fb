/* The modular family's first steps: choose a scale for each row of a packed factor, and split the
   scaled entries into planes of residues. See residues.cl. */

/* A block of a factor in outer.cl's packed layout, from the start of a tile. */
#define FACTOR_PARAMETERS MATRIX(const ulong, factor), int tile_shift, int rows, int depth
#define FACTOR PASS_MATRIX(factor), tile_shift, rows, depth

/* Zero outside the block. */
ulong factor_entry(FACTOR_PARAMETERS, int row, int k)
{
    if (row >= rows || k >= depth)
        return 0;
    return AT(factor, (k << tile_shift) + (row & ((1 << tile_shift) - 1)), row >> tile_shift);
}

/* The magnitude times 2^shift, rounded to an integer. */
ulong scaled_magnitude(ulong bits, int shift)
{
    const int up = exponent_of(bits) + shift;
    const ulong significand = significand_of(bits);
    return up >= 0 ? significand << up : ((significand >> min(-up - 1, 63)) + 1) >> 1;
}

/* A work-group summarises this many rows, each shared among the rest of its work-items. */
#define SUMMARY_ROWS 8
#define SUMMARY_LANES (MODULAR_GROUP / SUMMARY_ROWS)

/* Norms are summed with this many bits of the row's largest entry. */
#define COARSE_BITS 20

#define NO_BIT 4096

/* The tallies of one work-item, and then of a row. */
typedef struct {
    ulong sum, squares;
    int lowest_bit, begin, end, count;
} tally;

tally tally_sum(tally a, tally b)
{
    const tally both = {
        a.sum + b.sum,         a.squares + b.squares, min(a.lowest_bit, b.lowest_bit),
        min(a.begin, b.begin), max(a.end, b.end),     a.count + b.count};
    return both;
}

/* The coarse magnitude is rounded up, so the norms are upper bounds. */
tally tally_of(ulong bits, int coarse_shift, int k)
{
    const ulong significand = significand_of(bits);
    const uint coarse = (uint)scaled_magnitude(bits, coarse_shift) + 1;
    const tally one = {coarse,
                       (ulong)coarse * coarse,
                       exponent_of(bits) + bit_length(significand & -significand) - 1,
                       k,
                       k + 1,
                       1};
    return one;
}

/* The unit of the magnitude plane puts the mean non-zero entry between 16 and 64. Larger entries
   saturate, which spares the plane from being all zeros beside one outlier. */
row_summary summary_of(tally row, int coarse_shift, ulong largest)
{
    const int norm_bits = (bit_length(row.squares) + 1) / 2;
    const int mean_bits = bit_length(row.sum) - bit_length(row.count);
    row_summary summary;
    summary.shift = coarse_shift + NORM_BITS - norm_bits;
    summary.magnitude_shift = mean_bits - 5 + NORM_BITS - norm_bits;
    summary.norm = (uint)(row.sum << 5 >> mean_bits) + (row.count > 0);
    summary.error =
        row.lowest_bit + summary.shift >= 0 ? 0 : 1U << (NORM_BITS - summary.magnitude_shift);
    summary.begin = row.begin;
    summary.end = row.end;
    summary.zeros = row.end - row.begin - row.count;
    summary.is_finite = largest < INFINITE_BITS;
    return summary;
}

kernel GROUP_OF(MODULAR_GROUP) void summarise_rows(FACTOR_PARAMETERS, MATRIX(uint, summaries))
{
    local ulong largests[SUMMARY_LANES][SUMMARY_ROWS];
    local tally tallies[SUMMARY_LANES][SUMMARY_ROWS];
    const int place = get_local_id(0) % SUMMARY_ROWS;
    const int lane = get_local_id(0) / SUMMARY_ROWS;
    const int row = get_group_id(0) * SUMMARY_ROWS + place;

    ulong largest = 0;
#pragma unroll 4
    for (int k = lane; k < depth; k += SUMMARY_LANES)
        largest = max(largest, factor_entry(FACTOR, row, k) & ~SIGN_BIT);
    largests[lane][place] = largest;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < SUMMARY_LANES; other++)
        largest = max(largest, largests[other][place]);

    const int coarse_shift =
        COARSE_BITS - exponent_of(largest) - bit_length(significand_of(largest));
    const tally nothing = {0, 0, NO_BIT, depth, 0, 0};
    tally mine = nothing;
#pragma unroll 4
    for (int k = lane; k < depth; k += SUMMARY_LANES) {
        const ulong bits = factor_entry(FACTOR, row, k) & ~SIGN_BIT;
        mine = tally_sum(mine, bits ? tally_of(bits, coarse_shift, k) : nothing);
    }
    tallies[lane][place] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane != 0)
        return;
    for (int other = 1; other < SUMMARY_LANES; other++)
        mine = tally_sum(mine, tallies[other][place]);
    SUMMARY(summaries, row) = summary_of(mine, coarse_shift, largest);
}

/* `bytes` has eight for one row and then eight for the other. The instruction wants the left
   factor's words interleaved. */
uint4 lane_vector(const uint bytes[16], int side)
{
#define WORD(i)                                                                                    \
    (bytes[4 * i] | bytes[4 * i + 1] << 8 | bytes[4 * i + 2] << 16 | bytes[4 * i + 3] << 24)
    const uint4 words = (uint4)(WORD(0), WORD(1), WORD(2), WORD(3));
    return side == LEFT ? words.xzyw : words;
}

/* Each work-item makes one lane's vector in every plane. The second dimension runs along k. */
kernel GROUP_OF(MODULAR_GROUP) void split_rows(FACTOR_PARAMETERS, int side,
                                               MATRIX(const uint, summaries), MATRIX(uint, planes))
{
    const int lane = get_global_id(0) % WARP;
    const int fragment = get_global_id(0) / WARP;
    const int step = get_group_id(1);
    const int at = factor_index(fragment, step, get_num_groups(1)) + lane;

    uint limbs[16][3], bytes[16];
    UNROLL
    for (int i = 0; i < 16; i++) {
        const int row = fragment * FRAGMENT_ROWS + lane / 4 + i / 8 * 8;
        const ulong bits = factor_entry(FACTOR, row, step * FRAGMENT_DEPTH + lane % 4 * 8 + i % 8);
        const ulong magnitude = scaled_magnitude(bits, SUMMARY(summaries, row).shift);
        const ulong biased = bits & SIGN_BIT ? BIAS - magnitude : BIAS + magnitude;
        limbs[i][0] = (uint)biased % (1 << LIMB_BITS);
        limbs[i][1] = (uint)(biased >> LIMB_BITS) % (1 << LIMB_BITS);
        limbs[i][2] = (uint)(biased >> 2 * LIMB_BITS) % (1 << LIMB_BITS);
        bytes[i] = min((uint)(magnitude >> SUMMARY(summaries, row).magnitude_shift), 255U);
    }
    ((global uint4 *)&AT(planes, 0, MODULI))[at] = lane_vector(bytes, side);

    for (int plane = 0; plane < MODULI; plane++) {
        constant modulus *const m = &moduli[plane];
        UNROLL
        for (int i = 0; i < 16; i++)
            bytes[i] =
                residue(limbs[i][0] + limbs[i][1] * m->limb_1 + limbs[i][2] * m->limb_2 + m->unbias,
                        m->value, m->reciprocal);
        ((global uint4 *)&AT(planes, 0, plane))[at] = lane_vector(bytes, side);
    }
}
