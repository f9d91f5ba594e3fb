/* Copies a real matrix into one of elements, with a work-item for each. */
kernel GROUP_OF(GROUP) void copy_reals(MATRIX(const real, from), MATRIX(element, to), int rows)
{
    const int row = get_global_id(0), col = get_global_id(1);
    if (row < rows)
        AT(to, row, col) = from_real(AT(from, row, col));
}
