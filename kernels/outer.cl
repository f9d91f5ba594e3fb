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

/* One part of a vector. Mesa keeps a union in scratch memory, but folds these choices away. */
#define PART_1(vector, i) (vector)
#define PART_2(vector, i) ((i)&1 ? (vector).hi : (vector).lo)
#define PART_4(vector, i) ((i)&2 ? PART_2((vector).hi, i) : PART_2((vector).lo, i))
#define PART_8(vector, i) ((i)&4 ? PART_4((vector).hi, i) : PART_4((vector).lo, i))
#define PART_16(vector, i) ((i)&8 ? PART_8((vector).hi, i) : PART_8((vector).lo, i))
#define PART(width, vector, i) JOIN(PART_, width)(vector, i)

void add_outer_product(left_vector sums[ITEM_COLS][ITEM_LEFT_VECTORS],
                       const left_vector column[ITEM_LEFT_VECTORS],
                       const right_vector row[ITEM_RIGHT_VECTORS])
{
    UNROLL
    for (int v = 0; v < ITEM_RIGHT_VECTORS; v++) {
        const right_vector factors = row[v];
        UNROLL
        for (int j = 0; j < VECTOR_COLS; j++) {
            UNROLL
            for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
                sums[v * VECTOR_COLS + j][i] += column[i] * PART(VECTOR_COLS, factors, j);
        }
    }
}

/* Mesa does not unroll a loop as long as the one that stores the sums, and indexing them by its
   counter would keep them in scratch memory. So that loop always takes the first column. */
void drop_first_column(left_vector sums[ITEM_COLS][ITEM_LEFT_VECTORS])
{
    UNROLL
    for (int j = 1; j < ITEM_COLS; j++) {
        UNROLL
        for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
            sums[j - 1][i] = sums[j][i];
    }
}

/* A work-item's share of one step's tiles, on its way from global to local memory. */
#define STEP_LEFT (DEPTH_STEP * LEFT_VECTORS)
#define STEP_RIGHT (DEPTH_STEP * RIGHT_VECTORS)
/* Mesa unrolls only a loop whose counter is compared with a constant, and any other loop would put
   the arrays in scratch memory. */
#define SHARE_OF(count) ((count + GROUP_SIZE - 1) / GROUP_SIZE)
#define EACH_CARRIED(i, count)                                                                     \
    for (int i = 0; i < SHARE_OF(count); i++)                                                      \
        if (count % GROUP_SIZE == 0 || get_local_id(0) + i * GROUP_SIZE < count)

typedef struct {
    left_vector left[SHARE_OF(STEP_LEFT)];
    right_vector right[SHARE_OF(STEP_RIGHT)];
} load;

void pick_up(load *carried, global const left_vector *left, global const right_vector *right)
{
    UNROLL
    EACH_CARRIED (i, STEP_LEFT)
        carried->left[i] = left[i * GROUP_SIZE];
    UNROLL
    EACH_CARRIED (i, STEP_RIGHT)
        carried->right[i] = right[i * GROUP_SIZE];
}

void put_down(const load *carried, local left_vector *left, local right_vector *right)
{
    UNROLL
    EACH_CARRIED (i, STEP_LEFT)
        left[i * GROUP_SIZE] = carried->left[i];
    UNROLL
    EACH_CARRIED (i, STEP_RIGHT)
        right[i * GROUP_SIZE] = carried->right[i];
}

/* In the modular family, this kernel redoes the cells whose verdict is positive, or all of them if
   the stride is 0. */
#ifdef MODULI
#define LAST_PARAMETERS OUTPUT_PARAMETERS, MATRIX(const int, verdicts)
#define IS_DONE(row, col) (verdicts_stride && AT(verdicts, (row) / CELL, (col) / CELL) <= 0)
#else
#define LAST_PARAMETERS OUTPUT_PARAMETERS
#define IS_DONE(row, col) false
#endif

kernel GROUP_OF(GROUP_SIZE) void multiply(global const left_vector *restrict left, RIGHT_FACTOR,
                                          PACKED_PARAMETERS, LAST_PARAMETERS)
{
    const assignment mine = assign(OUTPUT, TILE_ROWS, TILE_COLS);
    if (IS_DONE(mine.row * TILE_ROWS, mine.col * TILE_COLS))
        return;
    const uint id = get_local_id(0);
    const uint x = id / PATCH_COLS % PATCH_ROWS + id / (PATCH_ROWS * GROUP_COLS) * PATCH_ROWS;
    const uint y = id % PATCH_COLS + id / (PATCH_ROWS * PATCH_COLS) * PATCH_COLS % GROUP_COLS;
    const int first_row = mine.row * TILE_ROWS + x * VECTOR_ROWS;
    const int first_col = mine.col * TILE_COLS + y * VECTOR_COLS;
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
    local left_vector left_tile[LOCAL_BUFFERS][STEP_LEFT];
    local right_vector right_tile[LOCAL_BUFFERS][STEP_RIGHT];
    left += id;
    right += right_at + id;
    load carried;
    pick_up(&carried, left, right);
    uint ready = 0;
    for (int rest = mine.end - mine.begin - DEPTH_STEP; rest >= 0; rest -= DEPTH_STEP) {
        put_down(&carried, left_tile[ready] + id, right_tile[ready] + id);
        barrier(CLK_LOCAL_MEM_FENCE);
        /* The next step's tiles are on their way while these are multiplied. */
        if (rest > 0) {
            left += STEP_LEFT;
            right += STEP_RIGHT;
            pick_up(&carried, left, right);
        }
        UNROLL
        for (int step = 0; step < DEPTH_STEP; step++) {
            UNROLL
            for (int i = 0; i < ITEM_LEFT_VECTORS; i++)
                column[i] = (left_tile[ready] + x)[step * LEFT_VECTORS + i * GROUP_ROWS];
            UNROLL
            for (int j = 0; j < ITEM_RIGHT_VECTORS; j++)
                row[j] = (right_tile[ready] + y)[step * RIGHT_VECTORS + j * GROUP_COLS];
            add_outer_product(sums, column, row);
        }
#if LOCAL_BUFFERS == 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        ready = (ready + 1) % LOCAL_BUFFERS;
    }
#else
    if (is_outside(OUTPUT, first_row, first_col))
        return;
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
        left += STEP_LEFT;
        right_at += STEP_RIGHT;
    }
#endif

    /* All the loads of a column are issued before its first store has to wait for one. */
#define ROW_OF(i) (first_row + (i) / VECTOR_ROWS * GROUP_ROWS * VECTOR_ROWS + (i) % VECTOR_ROWS)
    UNROLL
    for (int j = 0; j < ITEM_COLS; j++) {
        const int col = first_col + j / VECTOR_COLS * GROUP_COLS * VECTOR_COLS + j % VECTOR_COLS;
        packed totals[ITEM_ROWS];
        UNROLL
        for (int i = 0; i < ITEM_ROWS; i++) {
            const left_vector values = sums[0][i / VECTOR_ROWS];
            totals[i] = initial_sum(OUTPUT, ROW_OF(i), col) + PART(VECTOR_ROWS, values, i);
        }
        UNROLL
        for (int i = 0; i < ITEM_ROWS; i++)
            store_sum(OUTPUT, ROW_OF(i), col, totals[i]);
        drop_first_column(sums);
    }
}
