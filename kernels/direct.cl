/* Multiplies pieces as they were uploaded, in one launch, where packing would not pay.

   DIRECT_GROUP  work-items along each side of the square work-group, and the step along k
   DIRECT_ITEMS  sums along each side of a work-item's square */

#define DIRECT_GROUP_SIZE (DIRECT_GROUP * DIRECT_GROUP)
#define DIRECT_TILE (DIRECT_GROUP * DIRECT_ITEMS)
/* Odd, so that filling a tile across its rows meets no bank twice. */
#define DIRECT_PITCH (DIRECT_TILE | 1)

/* A work-item's place in a tile, as row and k. Neighbours follow the source's memory, whichever way
   it runs. */
int2 place_in_tile(int row_stride)
{
    const int near = get_local_id(0) % DIRECT_GROUP;
    const int far = get_local_id(0) / DIRECT_GROUP;
    return row_stride == 1 ? (int2)(near, far) : (int2)(far, near);
}

void read_tile(SOURCE_PARAMETERS(source), int side, int first_row, int first_k, int end_k,
               real values[DIRECT_ITEMS])
{
    const int2 place = place_in_tile(source_row_stride) + (int2)(first_row, first_k);
    UNROLL
    for (int i = 0; i < DIRECT_ITEMS; i++)
        values[i] = place.y < end_k
                        ? source_real(SOURCE(source), side, place.x + i * DIRECT_GROUP, place.y)
                        : 0;
}

void fill_tile(int row_stride, const real values[DIRECT_ITEMS],
               local real tile[DIRECT_GROUP][DIRECT_PITCH])
{
    const int2 place = place_in_tile(row_stride);
    UNROLL
    for (int i = 0; i < DIRECT_ITEMS; i++)
        tile[place.y][place.x + i * DIRECT_GROUP] = values[i];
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
    real lefts[DIRECT_ITEMS];
    real rights[DIRECT_ITEMS];
    read_tile(SOURCE(left), LEFT, mine.row * DIRECT_TILE, mine.begin, mine.end, lefts);
    read_tile(SOURCE(right), RIGHT, mine.col * DIRECT_TILE, mine.begin, mine.end, rights);
    for (int k = mine.begin; k < mine.end; k += DIRECT_GROUP) {
        fill_tile(left_row_stride, lefts, left_tile);
        fill_tile(right_row_stride, rights, right_tile);
        barrier(CLK_LOCAL_MEM_FENCE);
        /* The next step's tiles are on their way while these are multiplied. */
        read_tile(SOURCE(left), LEFT, mine.row * DIRECT_TILE, k + DIRECT_GROUP, mine.end, lefts);
        read_tile(SOURCE(right), RIGHT, mine.col * DIRECT_TILE, k + DIRECT_GROUP, mine.end, rights);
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
