/* Adds up the planes of a launch that split k, always in the same order. */
kernel void sum_planes(global const real *restrict planes, int plane_count, BLOCK_PARAMETERS)
{
    const int index = get_global_id(0);
    const int row = index % rows;
    const int col = index / rows;
    if (!is_stored(BLOCK, row, col))
        return;
    packed sum = 0;
    for (int plane = 0; plane < plane_count; plane++)
        sum += planes[plane * rows * cols + index];
    AT(output, row, col) = (real)sum;
}
