/* The local, register and image families: each work-item sums outer products in registers.

   GROUP_ROWS, GROUP_COLS    work-items down and across a tile
   ITEM_ROWS, ITEM_COLS      sums that each work-item holds
   VECTOR_ROWS, VECTOR_COLS  reals in one load from the left and the right factor
   LOCAL_BUFFERS             0 reads the factors straight from global memory; 1 passes them through
                             local memory; 2 fills one buffer while the other is in use
   RIGHT_IN_IMAGE            1 reads the right factor through the texture cache

   Packed layout: for each k, the tile's rows in order. */

#define GROUP_SIZE (GROUP_ROWS * GROUP_COLS)
#define LEFT_VECTORS (TILE_ROWS / VECTOR_ROWS)
#define RIGHT_VECTORS (TILE_COLS / VECTOR_COLS)
#define ITEM_LEFT_VECTORS (ITEM_ROWS / VECTOR_ROWS)
#define ITEM_RIGHT_VECTORS (ITEM_COLS / VECTOR_COLS)
/* Neighbouring work-items zigzag down a patch, so that they ask for few different vectors. */
#define PATCH_ROWS (GROUP_ROWS < 8 ? GROUP_ROWS : 8)
#define PATCH_COLS (GROUP_COLS < 2 ? GROUP_COLS : 2)
/* How many vectors of one step's tile each work-item carries into local memory. */
#define LOADS(vectors) ((DEPTH_STEP * (vectors) + GROUP_SIZE - 1) / GROUP_SIZE)
#define IS_IN_TILE(index, vectors)                                                                 \
    (DEPTH_STEP * (vectors) % GROUP_SIZE == 0 || (index) < DEPTH_STEP * (vectors))

typedef JOIN(PACKED, VECTOR_ROWS) left_vector;
typedef JOIN(PACKED, VECTOR_COLS) right_vector;

int2 slab_position(int side, int index)
{
    return (int2)(index, 0);
}

#if RIGHT_IN_IMAGE
#define RIGHT_FACTOR read_only image2d_t right
/* Pixels are whole numbers, which no sampler rounds or flushes. They wrap like lines of text. */
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define READ_RIGHT(index)                                                                          \
    JOIN(as_, JOIN(PACKED, VECTOR_COLS))                                                           \
    (read_imageui(right, exact, (int2)((index) % IMAGE_WIDTH, (index) / IMAGE_WIDTH)))
#else
#define RIGHT_FACTOR global const right_vector *restrict right
#define READ_RIGHT(index) right[index]
#endif

void add_outer_product(left_vector sums[ITEM_COLS][ITEM_LEFT_VECTORS],
                       const left_vector column[ITEM_LEFT_VECTORS],
                       const right_vector row[ITEM_RIGHT_VECTORS])
{
    UNROLL
    for (int v = 0; v < ITEM_RIGHT_VECTORS; v++) {
        const INDEXED_VECTOR(VECTOR_COLS) factors = {row[v]};
        UNROLL
        for (int j = 0; j < VECTOR_COLS; j++) {
            UNROLL
            for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
                sums[v * VECTOR_COLS + j][i] += column[i] * factors.parts[j];
        }
    }
}

kernel GROUP_OF(GROUP_SIZE) void multiply(global const left_vector *restrict left, RIGHT_FACTOR,
                                          PACKED_PARAMETERS, OUTPUT_PARAMETERS)
{
    const assignment mine = assign(OUTPUT, TILE_ROWS, TILE_COLS);
    const uint id = get_local_id(0);
    const uint x = id / PATCH_COLS % PATCH_ROWS + id / (PATCH_ROWS * GROUP_COLS) * PATCH_ROWS;
    const uint y = id % PATCH_COLS + id / (PATCH_ROWS * PATCH_COLS) * PATCH_COLS % GROUP_COLS;
    left += packed_offset(first_left + mine.row, TILE_ROWS, pitch, mine.begin) / VECTOR_ROWS;
    size_t right_at =
        packed_offset(first_right + mine.col, TILE_COLS, pitch, mine.begin) / VECTOR_COLS;

    left_vector sums[ITEM_COLS][ITEM_LEFT_VECTORS];
    UNROLL
    for (int j = 0; j < ITEM_COLS; j++) {
        UNROLL
        for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
            sums[j][i] = 0;
    }
    left_vector column[ITEM_LEFT_VECTORS];
    right_vector row[ITEM_RIGHT_VECTORS];

#if LOCAL_BUFFERS
    local left_vector left_tile[LOCAL_BUFFERS][DEPTH_STEP * LEFT_VECTORS];
    local right_vector right_tile[LOCAL_BUFFERS][DEPTH_STEP * RIGHT_VECTORS];
    left_vector next_left[LOADS(LEFT_VECTORS)];
    right_vector next_right[LOADS(RIGHT_VECTORS)];
    /* Each turn asks for one step's tiles, and multiplies the last step's while they are on their
       way. So there is one turn more than there are steps. */
    uint ready = 0;
    for (int k = mine.begin; k <= mine.end; k += DEPTH_STEP) {
        if (k < mine.end) {
            UNROLL
            for (uint i = 0; i < LOADS(LEFT_VECTORS); i++)
                if (IS_IN_TILE(id + i * GROUP_SIZE, LEFT_VECTORS))
                    next_left[i] = (left + id)[i * GROUP_SIZE];
            UNROLL
            for (uint i = 0; i < LOADS(RIGHT_VECTORS); i++)
                if (IS_IN_TILE(id + i * GROUP_SIZE, RIGHT_VECTORS))
                    next_right[i] = READ_RIGHT(right_at + id + i * GROUP_SIZE);
        }
        if (k > mine.begin) {
            local const left_vector *const columns = left_tile[ready] + x;
            local const right_vector *const rows_of_right = right_tile[ready] + y;
            UNROLL
            for (int step = 0; step < DEPTH_STEP; step++) {
                UNROLL
                for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
                    column[i] = columns[step * LEFT_VECTORS + i * GROUP_ROWS];
                UNROLL
                for (int j = 0; j < ITEM_RIGHT_VECTORS; j++)
                    row[j] = rows_of_right[step * RIGHT_VECTORS + j * GROUP_COLS];
                add_outer_product(sums, column, row);
            }
        }
#if LOCAL_BUFFERS == 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        ready = (ready + 1) % LOCAL_BUFFERS;
        UNROLL
        for (uint i = 0; i < LOADS(LEFT_VECTORS); i++)
            if (IS_IN_TILE(id + i * GROUP_SIZE, LEFT_VECTORS))
                left_tile[ready][id + i * GROUP_SIZE] = next_left[i];
        UNROLL
        for (uint i = 0; i < LOADS(RIGHT_VECTORS); i++)
            if (IS_IN_TILE(id + i * GROUP_SIZE, RIGHT_VECTORS))
                right_tile[ready][id + i * GROUP_SIZE] = next_right[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        left += DEPTH_STEP * LEFT_VECTORS;
        right_at += DEPTH_STEP * RIGHT_VECTORS;
    }
#else
    left += x;
    right_at += y;
    for (int k = mine.begin; k < mine.end; k += DEPTH_STEP) {
        UNROLL
        for (int step = 0; step < DEPTH_STEP; step++) {
            UNROLL
            for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
                column[i] = left[step * LEFT_VECTORS + i * GROUP_ROWS];
            UNROLL
            for (int j = 0; j < ITEM_RIGHT_VECTORS; j++)
                row[j] = READ_RIGHT(right_at + step * RIGHT_VECTORS + j * GROUP_COLS);
            add_outer_product(sums, column, row);
        }
        left += DEPTH_STEP * LEFT_VECTORS;
        right_at += DEPTH_STEP * RIGHT_VECTORS;
    }
#endif

    UNROLL
    for (int j = 0; j < ITEM_COLS; j++) {
        const int col = mine.col * TILE_COLS + (j / VECTOR_COLS * GROUP_COLS + y) * VECTOR_COLS +
                        j % VECTOR_COLS;
        UNROLL
        for (int i = 0; i < ITEM_LEFT_VECTORS; i++) {
            const int first_row = mine.row * TILE_ROWS + (i * GROUP_ROWS + x) * VECTOR_ROWS;
            const INDEXED_VECTOR(VECTOR_ROWS) values = {sums[j][i]};
            UNROLL
            for (int e = 0; e < VECTOR_ROWS; e++)
                store_sum(OUTPUT, first_row + e, col, values.parts[e]);
        }
    }
}
