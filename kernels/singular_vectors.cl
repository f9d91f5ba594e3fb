/* The elementwise steps of svd.c. */

/* Takes one side's vectors from the upper half of the eigenvectors, largest value first. */
kernel GROUP_OF(GROUP) void take_singular_vectors(MATRIX(const real, eigenvectors), int parity,
                                                  MATRIX(real, vectors), int n)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row < n)
        AT(vectors, row, col) = sqrt((real)2) * AT(eigenvectors, 2 * row + parity, n - 1 - col);
}

/* Replaces the upper triangle of X' X, which is nearly I, by the triangular matrix that takes X
   through Gram-Schmidt to first order. */
kernel GROUP_OF(GROUP) void invert_gram_factor(MATRIX(real, gram), int n)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row < n)
        AT(gram, row, col) = row > col   ? 0
                             : row < col ? -AT(gram, row, col)
                                         : 1 + (1 - AT(gram, row, col)) / 2;
}

/* Negates the columns of Q for which the diagonal of R is negative. */
kernel GROUP_OF(GROUP) void match_signs(MATRIX(const real, r), MATRIX(real, q), int n)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row < n && AT(r, col, col) < 0)
        AT(q, row, col) = -AT(q, row, col);
}

/* Divides each row by its singular value. */
kernel GROUP_OF(GROUP) void divide_rows(MATRIX(const real, values), MATRIX(element, a), int rows)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row < rows)
        AT(a, row, col) /= AT(values, row, 0);
}
