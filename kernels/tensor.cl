/* The tensor family: NVIDIA's FP64 tensor cores, through inline PTX, in full IEEE arithmetic.
   Single precision is widened by the packing and rounded once, when the sum is stored.

   GROUP_ROWS, GROUP_COLS  warps down and across a tile
   ITEM_ROWS, ITEM_COLS    sums that each warp holds, in fragments of 16 x 8
   COMPUTE_CAPABILITY      the device's, times ten

   One instruction multiplies 16 x 8 by 8 x 8. Lane 4g + t of the warp supplies left (g, t),
   (g + 8, t), (g, t + 4), (g + 8, t + 4) and right (g, t), (g, t + 4), and receives rows g and g +
   8 of columns 2t and 2t + 1.

   Packed layout: for each 8 steps of k, the tile's fragments in order, each as runs of 32 pairs,
   one pair for each lane. A warp's load is then one contiguous stretch, and the first-level cache
   does what local memory would. */

#define WARP 32
#define GROUP_SIZE (GROUP_ROWS * GROUP_COLS * WARP)
#define FRAGMENTS_DOWN (ITEM_ROWS / 16)
#define FRAGMENTS_ACROSS (ITEM_COLS / 8)

int2 slab_position(int side, int index)
{
    const int second = index % 2;
    const int lane = index / 2 % WARP;
    const int run = index / (2 * WARP);
    if (side == LEFT)
        return (int2)(run / 2 * 16 + second * 8 + lane / 4, run % 2 * 4 + lane % 4);
    return (int2)(run * 8 + lane / 4, second * 4 + lane % 4);
}

/* A lane's share of one slab. */
typedef struct {
    double2 left[2 * FRAGMENTS_DOWN], right[FRAGMENTS_ACROSS];
} operands;

operands load_operands(global const double2 *left, global const double2 *right)
{
    operands loaded;
    UNROLL
    for (int run = 0; run < FRAGMENTS_ACROSS; run++)
        loaded.right[run] = right[run * WARP];
    UNROLL
    for (int run = 0; run < 2 * FRAGMENTS_DOWN; run++)
        loaded.left[run] = left[run * WARP];
    return loaded;
}

#if COMPUTE_CAPABILITY / 10 == 8
/* Compute capability 8 has only an instruction for 8 x 4 by 4 x 8. Its lanes hold the same
   elements, so four of it do the same work. */
void multiply_quarter(double sums[2], double left, double right)
{
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[0]), "+d"(sums[1])
                     : "d"(left), "d"(right));
}

void multiply_fragments(double sums[4], double2 near, double2 far, double2 right)
{
    multiply_quarter(sums, near.x, right.x);
    multiply_quarter(sums + 2, near.y, right.x);
    multiply_quarter(sums, far.x, right.y);
    multiply_quarter(sums + 2, far.y, right.y);
}
#else
void multiply_fragments(double sums[4], double2 near, double2 far, double2 right)
{
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(near.x), "d"(near.y), "d"(far.x), "d"(far.y), "d"(right.x),
                       "d"(right.y));
}
#endif

kernel GROUP_OF(GROUP_SIZE) void multiply(global const double2 *restrict left,
                                          global const double2 *restrict right, PACKED_PARAMETERS,
                                          OUTPUT_PARAMETERS)
{
    const assignment mine = assign(OUTPUT, TILE_ROWS, TILE_COLS);
    const int lane = get_local_id(0) % WARP;
    const int warp_row = get_local_id(0) / WARP % GROUP_ROWS * ITEM_ROWS;
    const int warp_col = get_local_id(0) / WARP / GROUP_ROWS * ITEM_COLS;
    if (is_outside(OUTPUT, mine.row * TILE_ROWS + warp_row, mine.col * TILE_COLS + warp_col))
        return;
    /* A slab holds four pairs for each row. */
    left += packed_offset(first_left + mine.row, TILE_ROWS, pitch, mine.begin) / 2 + warp_row * 4 +
            lane;
    right += packed_offset(first_right + mine.col, TILE_COLS, pitch, mine.begin) / 2 +
             warp_col * 4 + lane;

    const int row = mine.row * TILE_ROWS + warp_row + lane / 4;
    const int col = mine.col * TILE_COLS + warp_col + lane % 4 * 2;
#define SUM_POSITION(i, j, e) row + i * 16 + e / 2 * 8, col + j * 8 + e % 2
    double sums[FRAGMENTS_DOWN][FRAGMENTS_ACROSS][4];
    UNROLL
    for (int j = 0; j < FRAGMENTS_ACROSS; j++) {
        UNROLL
        for (int i = 0; i < FRAGMENTS_DOWN; i++) {
            UNROLL
            for (int e = 0; e < 4; e++)
                sums[i][j][e] = initial_sum(OUTPUT, SUM_POSITION(i, j, e));
        }
    }

    /* Each slab is asked for while the one before it is multiplied. The last is read twice. */
    operands coming = load_operands(left, right);
    for (int k = mine.begin; k < mine.end; k += DEPTH_STEP) {
        UNROLL
        for (int slab = 1; slab <= DEPTH_STEP / 8; slab++) {
            const operands now = coming;
            if (slab < DEPTH_STEP / 8 || k + DEPTH_STEP < mine.end) {
                left += TILE_ROWS * 4;
                right += TILE_COLS * 4;
            }
            coming = load_operands(left, right);
            UNROLL
            for (int i = 0; i < FRAGMENTS_DOWN; i++) {
                UNROLL
                for (int j = 0; j < FRAGMENTS_ACROSS; j++)
                    multiply_fragments(sums[i][j], now.left[2 * i], now.left[2 * i + 1],
                                       now.right[j]);
            }
        }
    }

    UNROLL
    for (int j = 0; j < FRAGMENTS_ACROSS; j++) {
        UNROLL
        for (int i = 0; i < FRAGMENTS_DOWN; i++) {
            UNROLL
            for (int e = 0; e < 4; e++)
                store_sum(OUTPUT, SUM_POSITION(i, j, e), sums[i][j][e]);
        }
    }
}
