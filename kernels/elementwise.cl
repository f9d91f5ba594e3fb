/* to = alpha from + beta to + a constant, within one triangle of `to`. Its structure says what goes
   into the other. Work-groups are square, so a transposed source is read in whole cache lines too.
 */

/* As enum structure in the host's code. */
enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, UNIT_TRIANGULAR };

kernel void combine(MATRIX(const element, from), int is_transposed, int is_conjugated,
                    MATRIX(element, to), int rows, int cols, int triangle, int structure,
                    real alpha, real beta, real off_diagonal, real diagonal)
{
    const int side = get_local_size(0);
    const int down = (rows + side - 1) / side;
    const int row = (int)get_group_id(0) % down * side + get_local_id(0);
    const int col = (int)get_group_id(0) / down * side + get_local_id(1);
    const bool is_stored = triangle == WHOLE || (triangle == LOWER ? row >= col : row <= col);
    if (row >= rows || col >= cols || (!is_stored && structure == GENERAL))
        return;
    if (structure >= TRIANGULAR && (!is_stored || (structure == UNIT_TRIANGULAR && row == col))) {
        AT(to, row, col) = from_real(row == col);
        return;
    }

    element value = from_real(row == col ? diagonal : off_diagonal);
    if (alpha != 0) {
        const bool is_turned = is_transposed == is_stored;
        value = AT(from, is_turned ? col : row, is_turned ? row : col);
        if (is_conjugated != (!is_stored && structure == HERMITIAN))
            value = conjugate(value);
        if (structure == HERMITIAN && row == col)
            value = from_real(real_part(value));
        /* A plain copy keeps every bit, since integers travel as reals. */
        if (alpha != 1)
            value *= alpha;
    }
    if (beta != 0)
        value += beta * AT(to, row, col);
    /* In place, the stored triangle is being read by other work-items, and is right as it is. */
    if (from != to || from_first != to_first || structure == GENERAL || !is_stored || row == col ||
        is_transposed || is_conjugated)
        AT(to, row, col) = value;
}
