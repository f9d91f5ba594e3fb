/* The panel of a Cholesky factorisation. */

/* Factors `rows` x `width` elements of a lower triangle, or if `transposed` of an upper one. Every
   work-group factors the diagonal block for itself, in its first PANEL work-items, and the others
   solve a row each below it. Rows rotate as in lu.cl. Columns are divided by the roots of their
   pivots only at the end, which keeps the roots out of the chain of dependent steps.

   A late group must still find the diagonal block as it was. So unless there is no other group, its
   factor waits in `held` for the next panel's launch, which is `behind` columns further on. `a`
   starts at the corner of that waiting block. */
kernel GROUP_OF(GROUP) void cholesky_panel(MATRIX(element, a), MATRIX(element, held), int behind,
                                           int rows, int width, int transposed, STATUS)
{
    /* The diagonal block's column at hand, rotated as the rows are, with zeros for what is
     * finished. */
    local element column[2][PANEL] IN_VECTORS;
    local real pivots[PANEL], roots[PANEL], scales[PANEL];
    const int item = get_local_id(0), group = get_group_id(0);
    const int own = item < PANEL ? item : item + group * (GROUP - PANEL);
    const int row_step = transposed ? a_stride : 1, col_step = transposed ? 1 : a_stride;
    const int first = a_first + (behind + min(own, rows - 1)) * row_step + behind * col_step;
    const int length = own < rows ? min(own + 1, width) : 0;

    element row[PANEL];
    UNROLL
    for (int c = 0; c < PANEL; c++)
        row[c] = c < length ? a[first + c * col_step] : 0;
    for (int i = item; group == 0 && i < behind * PANEL; i += GROUP)
        if (i / PANEL <= i % PANEL)
            a[a_first + i % PANEL * row_step + i / PANEL * col_step] =
                AT(held, i % PANEL, i / PANEL);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int j = 0; j < width; j++) {
        if (item < PANEL)
            column[j & 1][(item - j) & (PANEL - 1)] =
                item >= j && item < width ? conjugate(row[0]) : 0;
        if (item == j)
            pivots[j] = real_part(row[0]);
        barrier(CLK_LOCAL_MEM_FENCE);
        const element finished = row[0];
        const element multiplier = own > j ? finished * (1 / real_part(column[j & 1][0])) : 0;
        UNROLL
        for (int c = 1; c < PANEL; c++)
            row[c - 1] = minus_product(row[c], multiplier, column[j & 1][c]);
        row[PANEL - 1] = finished;
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) {
        if (!(pivots[item] >= LEAST_PIVOT && pivots[item] < INFINITY))
            DECLINE_JOB();
        roots[item] = sqrt(pivots[item]);
        scales[item] = 1 / roots[item];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_held = item < PANEL && get_num_groups(0) > 1;
    global element *const target = is_held ? &AT(held, item, 0) : a + first;
    const int target_step = is_held ? held_stride : col_step;
    UNROLL
    for (int i = 0; i < PANEL; i++) {
        const int c = i - (PANEL - width);
        if (c >= 0 && c < length && (item >= PANEL || group == 0))
            target[c * target_step] = c == own ? from_real(roots[c]) : row[i] * scales[c];
    }
}
