/* Turns QR factors from LAPACK's form into that of R's dqrdc2, with a work-group for each column.

   LINPACK scales each vector by tau, and keeps tau as the vector's first element. It also reflects
   a column that has nothing to remove, which negates that row of R. It never reflects the last row.

   dqrdc2 would move a column to the end if R's diagonal fell below `tolerance` times its norm. */
kernel GROUP_OF(GROUP) void to_linpack_form(MATRIX(real, a), int rows, MATRIX(const real, tau),
                                            MATRIX(real, qraux), real tolerance, STATUS)
{
    local real scratch[GROUP];
    const int col = get_group_id(0);
    real squares = 0, diagonal = 0;
    for (int row = get_local_id(0); row < rows; row += GROUP) {
        const real value = AT(a, row, col);
        if (row > col) {
            AT(a, row, col) = value * AT(tau, col, 0);
            continue;
        }
        squares += value * value;
        diagonal = fabs(value);
        if (AT(tau, row, 0) == 0 && row < rows - 1)
            AT(a, row, col) = -value;
    }
    const real norm = sqrt(group_sum_real(squares, scratch));
    if (get_local_id(0) == col % GROUP) {
        if (!(diagonal > tolerance * norm))
            DECLINE_JOB();
        AT(qraux, col, 0) = col == rows - 1 ? diagonal : AT(tau, col, 0) == 0 ? 2 : AT(tau, col, 0);
    }
}
