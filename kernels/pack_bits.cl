/* Stands in for pack.cl on a device without FP64, where the modular family moves doubles as bit
   patterns. The launch is pack.cl's with one real for each work-item, and there is no scale. */

#define BITS_PARAMETERS                                                                            \
    global const ulong *restrict source, int source_first, int rows, int depth, int row_stride,    \
        int depth_stride, int conjugated, ulong2 unused_scale, int first, int pitch, int tiles,    \
        int slabs, global ulong *restrict target
#define BITS                                                                                       \
    source, source_first, rows, depth, row_stride, depth_stride, conjugated, unused_scale, first,  \
        pitch, tiles, slabs, target

void pack_bits(BITS_PARAMETERS, int side, int tile_rows)
{
    const int row = get_global_id(0);
    const int k = get_global_id(1);
    if (row >= tiles * tile_rows || k >= slabs)
        return;
    /* common.cl shows where the parts of a complex element go. */
    const bool is_lower_row = COMPLEX && side == LEFT && row % 2;
    const int source_row = side == LEFT ? row >> COMPLEX : row;
    const int part = (k & COMPLEX) ^ is_lower_row;
    const bool negates = part && conjugated != (side == LEFT && !is_lower_row);
    ulong bits = 0;
    if (source_row < rows && k >> COMPLEX < depth)
        bits = source[((source_first + source_row * row_stride + (k >> COMPLEX) * depth_stride)
                       << COMPLEX) +
                      part];
    target[first + packed_offset(row / tile_rows, tile_rows, pitch, k) + row % tile_rows] =
        negates ? bits ^ SIGN_BIT : bits;
}

kernel void pack_left(BITS_PARAMETERS)
{
    pack_bits(BITS, LEFT, TILE_ROWS);
}

kernel void pack_right(BITS_PARAMETERS)
{
    pack_bits(BITS, RIGHT, TILE_COLS);
}
