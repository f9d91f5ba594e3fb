/* Multiplies pieces as they were uploaded, in one launch, where packing would not pay.

   DIRECT_GROUP  work-items along each side of the square work-group, and the step along k
   DIRECT_ITEMS  sums along each side of a work-item's square */

#define DIRECT_GROUP_SIZE (DIRECT_GROUP * DIRECT_GROUP)
#define DIRECT_TILE (DIRECT_GROUP * DIRECT_ITEMS)
/* Odd, so that filling a tile across its rows meets no bank twice. */
#define DIRECT_PITCH (DIRECT_TILE | 1)

/* Neighbouring work-items follow the source's memory, whichever way it runs. */
void fill_tile(SOURCE_PARAMETERS(source), int side, int first_row, int first_k, int end_k,
               local real tile[DIRECT_GROUP][DIRECT_PITCH])
{
    const int near = get_local_id(0) % DIRECT_GROUP;
    const int far = get_local_id(0) / DIRECT_GROUP;
    const int row = source_row_stride == 1 ? near : far;
    const int k = source_row_stride == 1 ? far : near;
    UNROLL
    for (int i = 0; i < DIRECT_TILE; i += DIRECT_GROUP)
        tile[k][row + i] = first_k + k < end_k
                               ? source_real(SOURCE(source), side, first_row + row + i, first_k + k)
                               : 0;
}

kernel GROUP_OF(DIRECT_GROUP_SIZE) void direct(SOURCE_PARAMETERS(left), SOURCE_PARAMETERS(right),
                                               OUTPUT_PARAMETERS)
{
    local real left_tile[DIRECT_GROUP][DIRECT_PITCH];
    local real right_tile[DIRECT_GROUP][DIRECT_PITCH];
    const assignment mine = assign(OUTPUT, DIRECT_TILE, DIRECT_TILE);
    const int x = get_local_id(0) % DIRECT_GROUP;
    const int y = get_local_id(0) / DIRECT_GROUP;

    real sums[DIRECT_ITEMS][DIRECT_ITEMS] = {{0}};
    for (int k = mine.begin; k < mine.end; k += DIRECT_GROUP) {
        fill_tile(SOURCE(left), LEFT, mine.row * DIRECT_TILE, k, mine.end, left_tile);
        fill_tile(SOURCE(right), RIGHT, mine.col * DIRECT_TILE, k, mine.end, right_tile);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (int step = 0; step < DIRECT_GROUP; step++) {
            UNROLL
            for (int j = 0; j < DIRECT_ITEMS; j++) {
                UNROLL
                for (int i = 0; i < DIRECT_ITEMS; i++)
                    sums[j][i] += left_tile[step][x + i * DIRECT_GROUP] *
                                  right_tile[step][y + j * DIRECT_GROUP];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL
    for (int j = 0; j < DIRECT_ITEMS; j++) {
        UNROLL
        for (int i = 0; i < DIRECT_ITEMS; i++) {
            const int row = mine.row * DIRECT_TILE + x + i * DIRECT_GROUP;
            const int col = mine.col * DIRECT_TILE + y + j * DIRECT_GROUP;
            store_sum(OUTPUT, row, col, initial_sum(OUTPUT, row, col) + sums[j][i]);
        }
    }
}
