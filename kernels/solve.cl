/* Solves with one diagonal block of a triangle, by substitution: inverting it would lose accuracy.

   SOLVE_ROWS  the block's largest order; each work-item holds one row
   SOLVE_COLS  right-hand sides that each work-group solves together

   The right-hand sides are the rows of their source, and `output` has the same strides. */

#if COMPLEX
/* Smith's method, which does not overflow by squaring the divisor. */
element divided(element a, element b)
{
    if (fabs(b.x) < fabs(b.y)) {
        a = (element)(a.y, -a.x);
        b = (element)(b.y, -b.x);
    }
    const real ratio = b.y / b.x;
    return (element)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}
#else
element divided(element a, element b)
{
    return a / b;
}
#endif

kernel GROUP_OF(SOLVE_ROWS) void solve(SOURCE_PARAMETERS(triangle), SOURCE_PARAMETERS(given),
                                       global element *output, int output_is_zero, real2 alpha,
                                       int is_lower, int is_unit)
{
    local element unscaled[SOLVE_COLS];
    local element solved[SOLVE_COLS];
    local element divisor[1];
    const int order = triangle_rows;
    const int row = get_local_id(0);
    const int turn = is_lower ? row : order - 1 - row; /* when this row is solved */
    const int first = get_group_id(0) * SOLVE_COLS;
    const int count = row < order ? min(SOLVE_COLS, given_rows - first) : 0;
    const int at = first * given_row_stride + row * given_depth_stride;

    element rest[SOLVE_COLS];
    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++) {
        rest[j] = scaled(source_element(SOURCE(given), first + j, row), alpha);
        if (j < count && !output_is_zero)
            rest[j] -= output[at + j * given_row_stride];
    }

    element coming = source_element(SOURCE(triangle), row, is_lower ? 0 : order - 1);
    for (int now = 0; now < order; now++) {
        /* Asked for a turn early, so that it arrives while the group waits at its barriers. */
        const element factor = coming;
        coming =
            source_element(SOURCE(triangle), row, is_lower ? now + 1 : max(order - 2 - now, 0));
        if (turn == now) {
            divisor[0] = factor;
            UNROLL
            for (int j = 0; j < SOLVE_COLS; j++)
                unscaled[j] = rest[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row < SOLVE_COLS)
            solved[row] = is_unit ? unscaled[row] : divided(unscaled[row], divisor[0]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (turn >= now) {
            UNROLL
            for (int j = 0; j < SOLVE_COLS; j++)
                rest[j] = turn == now ? solved[j] : rest[j] - times(factor, solved[j]);
        }
    }

    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++)
        if (j < count)
            output[at + j * given_row_stride] = rest[j];
}
