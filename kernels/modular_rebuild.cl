/* The modular family's last steps: prove which cells of the output will be accurate, and rebuild
   their entries from residues. See residues.cl.

   HAS_FP64  1 if an FP64 kernel redoes the cells that fail; otherwise they are set to NaN */

/* Whether rounding the factors to integers has cost this entry at most (t - 1) 2^-54 of the sum of
   its terms' magnitudes, where t counts its non-zero terms. `magnitudes` is at most that sum, in
   the two rows' units, and each term adds at most 255^2 to it. */
bool is_proven(row_summary left, row_summary right, uint magnitudes)
{
    const int overlap = min(left.end, right.end) - max(left.begin, right.begin);
    const int terms = max(overlap - left.zeros - right.zeros, (int)(magnitudes / (255 * 255)));
    const ulong error = (ulong)left.error * right.norm + (ulong)right.error * left.norm;
    const ulong allowed = (ulong)max(terms - 1, 0) * magnitudes << (NORM_BITS - 53);
    return left.is_finite && right.is_finite && (overlap <= 0 || error <= allowed);
}

/* The output's reals are read and written as bit patterns, whatever type `real` is. */
#define CELL_PARAMETERS                                                                            \
    MATRIX(const uint, left), MATRIX(const uint, right), MATRIX(const uint, products),             \
        MATRIX(int, verdicts), BLOCK_PARAMETERS

/* One work-group for each cell. */
kernel GROUP_OF(MODULAR_GROUP) void check_cells(CELL_PARAMETERS)
{
    local int verdict;
    if (get_local_id(0) == 0)
        verdict = CELL_UNUSED;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int down = CELL / FRAGMENT_ROWS, across = CELL / 8;
    const int lane = get_local_id(0) % WARP;
    int mine = CELL_UNUSED;
    for (int i = get_local_id(0) / WARP; i < down * across; i += MODULAR_GROUP / WARP) {
        const int row = get_group_id(0) * down + i % down;
        const int col = get_group_id(1) * across + i / down;
        const uint bytes =
            AT(products, product_index(row, col, get_num_groups(0) * CELL) + lane, MODULI);
        UNROLL
        for (int byte = 0; byte < 4; byte++) {
            const int2 at = product_position(row, col, lane, byte);
            if (is_stored(BLOCK, at.x, at.y))
                mine = max(mine, is_proven(SUMMARY(left, at.x), SUMMARY(right, at.y),
                                           lengthened(bytes >> 8 * byte & 255))
                                     ? CELL_PASSED
                                     : CELL_FAILED);
        }
    }
    atomic_max(&verdict, mine);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        AT(verdicts, get_group_id(0), get_group_id(1)) = verdict;
}

/* By the Chinese remainder theorem, the integer is the weighted sum of its residues, less the
   nearest multiple of M. Being under 0.3 M, it leaves no doubt which multiple that is. Returns it
   times 2^exponent, as a double. */
ulong rebuilt(const uint residues[MODULI], int byte, int exponent)
{
    ulong word_0 = 0, word_1 = 0, word_2 = 0;
    uint word_3 = 0, quotient = 1 << (QUOTIENT_BITS - 1);
    UNROLL
    for (int i = 0; i < MODULI; i++) {
        const uint value = residues[i] >> 8 * byte & 255;
        word_0 += (ulong)value * moduli[i].weight[0];
        word_1 += (ulong)value * moduli[i].weight[1];
        word_2 += (ulong)value * moduli[i].weight[2];
        word_3 += value * moduli[i].weight[3];
        quotient += value * moduli[i].fraction;
    }
    quotient >>= QUOTIENT_BITS;
    word_0 += (ulong)quotient * minus_product[0];
    word_1 += (ulong)quotient * minus_product[1] + (word_0 >> 32);
    word_2 += (ulong)quotient * minus_product[2] + (word_1 >> 32);
    word_3 += quotient * minus_product[3] + (uint)(word_2 >> 32);
    ulong low = word_1 << 32 | (uint)word_0;
    ulong high = (ulong)word_3 << 32 | (uint)word_2;

    const ulong sign = high & SIGN_BIT;
    if (sign) {
        high = ~high + (low == 0);
        low = -low;
    }
    const int extra = bit_length(high);
    return rounded_double(sign, high << (64 - extra) | shift_right_sticky(low, extra),
                          exponent + extra);
}

/* output = product + earlier, where a stride of 0 means that there is no earlier sum. Each
   work-item makes one lane's four entries. */
kernel GROUP_OF(MODULAR_GROUP) void rebuild_entries(CELL_PARAMETERS, MATRIX(const ulong, earlier))
{
    const int lane = get_global_id(0) % WARP;
    const int row = get_global_id(0) / WARP;
    const int col = get_group_id(1);
    const bool has_passed = AT(verdicts, row * FRAGMENT_ROWS / CELL, col * 8 / CELL) == CELL_PASSED;
    if (HAS_FP64 && !has_passed)
        return;

    const int index = product_index(row, col, get_global_size(0) / WARP * FRAGMENT_ROWS) + lane;
    uint residues[MODULI];
    UNROLL
    for (int i = 0; i < MODULI; i++)
        residues[i] = has_passed ? AT(products, index, i) : 0;
    for (int byte = 0; byte < 4; byte++) {
        const int2 at = product_position(row, col, lane, byte);
        if (!is_stored(BLOCK, at.x, at.y))
            continue;
        const ulong entry =
            has_passed
                ? rebuilt(residues, byte, -SUMMARY(left, at.x).shift - SUMMARY(right, at.y).shift)
                : NAN_BITS;
        ((global ulong *)output)[output_first + at.x + at.y * output_stride] =
            earlier_stride ? double_sum(entry, AT(earlier, at.x, at.y)) : entry;
    }
}
