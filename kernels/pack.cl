/* Reorders an uploaded piece into the family's layout and pads it with zeros, so that the multiply
   kernel needs neither strides nor bounds.

   SLAB_DEPTH        steps of k that lie together; the family's slab_position gives the order within
   PACK_VECTOR_LEFT  reals in one store; PACK_VECTOR_RIGHT likewise
   PACK_ITEMS        slabs that each work-item handles

   The launch's first dimension runs over the vectors of one slab of every tile, the second over
   slabs. The host shapes the work-group to follow the source's memory. */

/* A piece becomes `tiles` x `slabs`, starting at real `first` of a buffer that is `pitch` deep. */
#define PLACE_PARAMETERS int first, int pitch, int tiles, int slabs
#define PLACE first, pitch, tiles, slabs

/* Gathers the work-item's `item`th vector. Returns its index in the packed buffer, or -1. */
int gather(SOURCE_PARAMETERS(source), PLACE_PARAMETERS, int side, int width, int item,
           packed *values)
{
    const int tile_rows = side == LEFT ? TILE_ROWS : TILE_COLS;
    const int tile = (uint)get_global_id(0) * width / (tile_rows * SLAB_DEPTH);
    const int index = (uint)get_global_id(0) * width % (tile_rows * SLAB_DEPTH);
    const int slab = (get_group_id(1) * PACK_ITEMS + item) * get_local_size(1) + get_local_id(1);
    UNROLL
    for (int i = 0; i < 16; i++) {
        if (i < width) {
            const int2 position = slab_position(side, index + i);
            values[i] = source_real(SOURCE(source), side, tile * tile_rows + position.x,
                                    slab * SLAB_DEPTH + position.y);
        }
    }
    if (tile >= tiles || slab >= slabs)
        return -1;
    return (uint)(first + packed_offset(tile, tile_rows, pitch, slab * SLAB_DEPTH) + index) / width;
}

kernel void pack_left(SOURCE_PARAMETERS(source), PLACE_PARAMETERS,
                      global JOIN(PACKED, PACK_VECTOR_LEFT) *restrict target)
{
    UNROLL
    for (int item = 0; item < PACK_ITEMS; item++) {
        INDEXED_VECTOR(PACK_VECTOR_LEFT) vector;
        const int index = gather(SOURCE(source), PLACE, LEFT, PACK_VECTOR_LEFT, item, vector.parts);
        if (index >= 0)
            target[index] = vector.whole;
    }
}

#if RIGHT_IN_IMAGE
#define RIGHT_TARGET write_only image2d_t target
#define WRITE_RIGHT(index, vector)                                                                 \
    write_imageui(target, (int2)((index) % IMAGE_WIDTH, (index) / IMAGE_WIDTH), as_uint4(vector))
#else
#define RIGHT_TARGET global JOIN(PACKED, PACK_VECTOR_RIGHT) *restrict target
#define WRITE_RIGHT(index, vector) (target[index] = (vector))
#endif

kernel void pack_right(SOURCE_PARAMETERS(source), PLACE_PARAMETERS, RIGHT_TARGET)
{
    UNROLL
    for (int item = 0; item < PACK_ITEMS; item++) {
        INDEXED_VECTOR(PACK_VECTOR_RIGHT) vector;
        const int index =
            gather(SOURCE(source), PLACE, RIGHT, PACK_VECTOR_RIGHT, item, vector.parts);
        if (index >= 0)
            WRITE_RIGHT(index, vector.whole);
    }
}
