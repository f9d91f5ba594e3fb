/* The Cholesky factor of one diagonal block. */

/* Factors the lower triangle of `order` <= PANEL columns, or if `transposed` the upper. One
   work-group does it all. Columns are divided by the roots of their pivots only at the end, which
   keeps the roots out of the chain of dependent steps. */
kernel GROUP_OF(GROUP) void factor_diagonal(MATRIX(element, a), int order, int transposed, STATUS)
{
    local element block[PANEL][PANEL];
    const int i = get_local_id(0) % PANEL, first_col = get_local_id(0) / PANEL;
    const int last_col = i < order ? i : -1;
    const int row = a_first + min(i, order - 1) * (transposed ? a_stride : 1);
    const int col_step = transposed ? 1 : a_stride;
    for (int k = first_col; k <= last_col; k += GROUP / PANEL)
        block[k][i] = a[row + k * col_step];

    for (int j = 0; j < order; j++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (j < last_col) {
            const element multiplier = block[j][i] / real_part(block[j][j]);
            for (int k = j + 1 + first_col; k <= last_col; k += GROUP / PANEL)
                block[k][i] -= times(multiplier, conjugate(block[j][k]));
        }
    }

    for (int k = first_col; k <= last_col; k += GROUP / PANEL) {
        const real pivot = real_part(block[k][k]);
        if (k == i && !(pivot >= LEAST_PIVOT && pivot < INFINITY))
            DECLINE_JOB();
        a[row + k * col_step] = k == i ? from_real(sqrt(pivot)) : block[k][i] / sqrt(pivot);
    }
}
