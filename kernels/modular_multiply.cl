/* The modular family's exact product of two planes of bytes. See residues.cl.

   INTEGER_MMA  1 uses NVIDIA's integer tensor cores, from compute capability 8.0

   A work-group is 2 x 2 warps. Both forms leave each lane with the same sums. */

#define MULTIPLY_GROUP (4 * WARP)
/* A warp holds this many fragments of 16 rows from each factor. */
#define FRAGMENTS (RESIDUE_TILE / 2 / FRAGMENT_ROWS)

#if INTEGER_MMA
uint4 add_fragment_product(uint4 sums, uint4 left, uint2 right)
{
    uint a = sums.x, b = sums.y, c = sums.z, d = sums.w;
    __asm__ volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+r"(a), "+r"(b), "+r"(c), "+r"(d)
                     : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x),
                       "r"(right.y));
    return (uint4)(a, b, c, d);
}

/* Each load of a warp is one contiguous stretch, and the first-level cache does what local memory
   would, only faster. */
void add_step(uint4 sums[FRAGMENTS][2 * FRAGMENTS], global const uint4 *left,
              global const uint4 *right)
{
    uint4 rows[FRAGMENTS], cols[FRAGMENTS];
    UNROLL
    for (int i = 0; i < FRAGMENTS; i++) {
        rows[i] = left[i * WARP];
        cols[i] = right[i * WARP];
    }
    UNROLL
    for (int i = 0; i < FRAGMENTS; i++) {
        UNROLL
        for (int j = 0; j < FRAGMENTS; j++) {
            sums[i][2 * j] = add_fragment_product(sums[i][2 * j], rows[i], cols[j].lo);
            sums[i][2 * j + 1] = add_fragment_product(sums[i][2 * j + 1], rows[i], cols[j].hi);
        }
    }
}
#else
uint dot_of_bytes(uint2 left, uint2 right)
{
    const uint8 products =
        convert_uint8(convert_ushort8(as_uchar8(left)) * convert_ushort8(as_uchar8(right)));
    const uint4 halves = products.lo + products.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

uint4 add_fragment_product(uint4 sums, uint4 left, uint2 even_col, uint2 odd_col)
{
    return sums + (uint4)(dot_of_bytes(left.xz, even_col), dot_of_bytes(left.xz, odd_col),
                          dot_of_bytes(left.yw, even_col), dot_of_bytes(left.yw, odd_col));
}

/* Adds a quarter of a step: one lane's vector for each of the work-item's rows and columns. */
void add_quarter(uint4 sums[FRAGMENTS][2 * FRAGMENTS], global const uint4 *left,
                 global const uint4 *right)
{
    UNROLL
    for (int j = 0; j < FRAGMENTS; j++) {
        const uint4 even_cols = right[j * WARP], odd_cols = right[j * WARP + 4];
        UNROLL
        for (int i = 0; i < FRAGMENTS; i++) {
            const uint4 rows = left[i * WARP];
            sums[i][2 * j] = add_fragment_product(sums[i][2 * j], rows, even_cols.lo, odd_cols.lo);
            sums[i][2 * j + 1] =
                add_fragment_product(sums[i][2 * j + 1], rows, even_cols.hi, odd_cols.hi);
        }
    }
}
#endif

uint product_byte(uint sum, int plane)
{
    return plane == MODULI ? shortened(sum)
                           : residue(sum, moduli[plane].value, moduli[plane].reciprocal);
}

/* The launch's second dimension runs over planes. Only the plane of magnitudes is multiplied for
   every cell: it comes first, and decides which cells are wanted. */
kernel GROUP_OF(MULTIPLY_GROUP) void multiply_planes(MATRIX(const uint, left),
                                                     MATRIX(const uint, right),
                                                     MATRIX(const int, verdicts),
                                                     MATRIX(uint, products), int rows, int steps,
                                                     int first_plane)
{
    const int down = rows / RESIDUE_TILE;
    const int2 tile = tile_of_group(down, (int)get_num_groups(0) / down);
    const int plane = first_plane + get_group_id(1);
    if (plane != MODULI &&
        AT(verdicts, tile.x * RESIDUE_TILE / CELL, tile.y * RESIDUE_TILE / CELL) != CELL_PASSED)
        return;

    const int lane = get_local_id(0) % WARP;
    const int warp_row = get_local_id(0) / WARP % 2 * FRAGMENTS;
    const int warp_col = get_local_id(0) / WARP / 2 * FRAGMENTS;
    global const uint4 *const left_tile =
        (global const uint4 *)&AT(left, 0, plane) + tile.x * steps * TILE_VECTORS;
    global const uint4 *const right_tile =
        (global const uint4 *)&AT(right, 0, plane) + tile.y * steps * TILE_VECTORS;
    uint4 sums[FRAGMENTS][2 * FRAGMENTS];
    UNROLL
    for (int i = 0; i < 2 * FRAGMENTS * FRAGMENTS; i++)
        sums[i % FRAGMENTS][i / FRAGMENTS] = 0;

#if INTEGER_MMA
    for (int pair = 0; pair < steps; pair += 2) {
        UNROLL
        for (int step = 0; step < 2; step++) {
            const int at = (pair + step) * TILE_VECTORS + lane;
            add_step(sums, left_tile + at + warp_row * WARP, right_tile + at + warp_col * WARP);
        }
    }
#else
    for (int quarter = 0; quarter < 4 * steps; quarter++) {
        const int at = quarter / 4 * TILE_VECTORS + quarter % 4;
        add_quarter(sums, left_tile + at + warp_row * WARP + lane / 4 * 4,
                    right_tile + at + warp_col * WARP + lane % 4 * 8);
    }
#endif

    UNROLL
    for (int i = 0; i < 2 * FRAGMENTS * FRAGMENTS; i++) {
        const uint4 sum = sums[i % FRAGMENTS][i / FRAGMENTS];
        const int at = product_index(tile.x * 2 * FRAGMENTS + warp_row + i % FRAGMENTS,
                                     2 * (tile.y * 2 * FRAGMENTS + warp_col) + i / FRAGMENTS, rows);
        AT(products, at + lane, plane) =
            product_byte(sum.x, plane) | product_byte(sum.y, plane) << 8 |
            product_byte(sum.z, plane) << 16 | product_byte(sum.w, plane) << 24;
    }
}
