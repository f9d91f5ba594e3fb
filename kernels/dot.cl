/* The dot family: each work-item sums vectors along k for a small block, and reduces at the end.

   GROUP_ROWS, GROUP_COLS  work-items down and across a tile
   ITEM_ROWS, ITEM_COLS    dot products that each work-item holds
   SLAB_DEPTH              reals in one vector (the profile's vector_rows)

   Packed layout: for each vector's worth of k, one vector for each row of the tile. */

#define GROUP_SIZE (GROUP_ROWS * GROUP_COLS)

typedef JOIN(PACKED, SLAB_DEPTH) depth_vector;

int2 slab_position(int side, int index)
{
    return (int2)(index / SLAB_DEPTH, index % SLAB_DEPTH);
}

kernel GROUP_OF(GROUP_SIZE) void multiply(global const depth_vector *restrict left,
                                          global const depth_vector *restrict right,
                                          PACKED_PARAMETERS, OUTPUT_PARAMETERS)
{
    const assignment mine = assign(OUTPUT, TILE_ROWS, TILE_COLS);
    const int x = get_local_id(0) % GROUP_ROWS;
    const int y = get_local_id(0) / GROUP_ROWS;
    left += packed_offset(first_left + mine.row, TILE_ROWS, pitch, mine.begin) / SLAB_DEPTH + x;
    right += packed_offset(first_right + mine.col, TILE_COLS, pitch, mine.begin) / SLAB_DEPTH + y;

#define SUM_POSITION(i, j)                                                                         \
    mine.row *TILE_ROWS + i *GROUP_ROWS + x, mine.col *TILE_COLS + j *GROUP_COLS + y
    if (is_outside(OUTPUT, SUM_POSITION(0, 0)))
        return;
    depth_vector sums[ITEM_COLS][ITEM_ROWS];
    UNROLL
    for (int j = 0; j < ITEM_COLS; j++) {
        UNROLL
        for (int i = 0; i < ITEM_ROWS; i++)
            sums[j][i] = 0;
    }

    for (int k = mine.begin; k < mine.end; k += DEPTH_STEP) {
        UNROLL
        for (int slab = 0; slab < DEPTH_STEP / SLAB_DEPTH; slab++) {
            UNROLL
            for (int j = 0; j < ITEM_COLS; j++) {
                UNROLL
                for (int i = 0; i < ITEM_ROWS; i++)
                    sums[j][i] += left[i * GROUP_ROWS] * right[j * GROUP_COLS];
            }
            left += TILE_ROWS;
            right += TILE_COLS;
        }
    }

    UNROLL
    for (int j = 0; j < ITEM_COLS; j++) {
        UNROLL
        for (int i = 0; i < ITEM_ROWS; i++) {
            const INDEXED_VECTOR(SLAB_DEPTH) values = {sums[j][i]};
            packed sum = initial_sum(OUTPUT, SUM_POSITION(i, j));
            UNROLL
            for (int e = 0; e < SLAB_DEPTH; e++)
                sum += values.parts[e];
            store_sum(OUTPUT, SUM_POSITION(i, j), sum);
        }
    }
}
