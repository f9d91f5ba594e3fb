/* Adds up the planes of a launch that split k, always in the same order. */
kernel void sum_planes(global const real *restrict planes, int plane_count,
                       global real *restrict output, int size)
{
    const int index = get_global_id(0);
    if (index >= size)
        return;
    packed sum = 0;
    for (int plane = 0; plane < plane_count; plane++)
        sum += planes[plane * size + index];
    output[index] = (real)sum;
}
