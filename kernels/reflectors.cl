/* Turns Householder reflectors in LAPACK's form into a block reflector: see reflectors.h. */

/* Writes the vectors out in full. A reflector whose tau is zero gets a vector of zeros. */
kernel GROUP_OF(GROUP) void expand_vectors(MATRIX(const element, stored),
                                           MATRIX(const element, tau), MATRIX(element, v), int rows)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row >= rows)
        return;
    const bool is_zero = row < col || is_exactly_zero(AT(tau, col, 0));
    AT(v, row, col) = is_zero ? from_real(0) : row == col ? from_real(1) : AT(stored, row, col);
}

/* Completes the inverse of T, whose part above the diagonal is that of V' V. */
kernel GROUP_OF(GROUP) void invert_taus(MATRIX(const element, tau), MATRIX(element, inverse),
                                        int count)
{
    const int i = get_global_id(0);
    if (i < count)
        AT(inverse, i, i) = inverse_of_tau(AT(tau, i, 0));
}
