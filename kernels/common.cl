/* What the level-3 kernels share. Their program is element.cl, this file, a family's file, pack.cl,
   direct.cl, sum.cl and solve.cl.

   PACKED_DOUBLE     1 if packed reals are doubles, whatever the precision
   TILE_ROWS         rows of the output that a work-group multiplies; TILE_COLS likewise
   DEPTH_STEP        how far k advances in one turn of a multiply kernel's loop
   BAND              rows of tiles that are walked together, so that their operands stay cached

   A complex product runs on the real kernels, as a real product of twice the rows and depth:

       | re a  -im a |   | re b |   | re ab |
       | im a   re a | x | im b | = | im ab |

   The result is the complex matrix as BLAS stores it, and no operation is wasted. */

#if PACKED_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PACKED double
#else
#define PACKED REAL
#endif

/* OpenCL has no vectors of one element; this lets a width of 1 be spelled like any other. */
typedef PACKED JOIN(PACKED, 1);

/* A vector whose parts can be indexed. */
#define INDEXED_VECTOR(width)                                                                      \
    union {                                                                                        \
        JOIN(PACKED, width) whole;                                                                 \
        PACKED parts[width];                                                                       \
    }

typedef PACKED packed;

enum { LEFT, RIGHT };

element scaled(element value, real2 factor)
{
#if COMPLEX
    /* A real factor multiplies each part by itself, so its zero imaginary part never meets an Inf.
     */
    if (factor.y != 0)
        return times(value, factor);
#endif
    return value * factor.x;
}

/* A piece of a factor that is not packed: `rows` x `depth` elements, from element `first` on. */
#define SOURCE_PARAMETERS(name)                                                                    \
    global const element *restrict name, int name##_first, int name##_rows, int name##_depth,      \
        int name##_row_stride, int name##_depth_stride, int name##_conjugated, real2 name##_scale
#define SOURCE(name)                                                                               \
    name, name##_first, name##_rows, name##_depth, name##_row_stride, name##_depth_stride,         \
        name##_conjugated, name##_scale

/* Zero outside the piece. */
element source_element(SOURCE_PARAMETERS(source), int row, int k)
{
    if (row >= source_rows || k >= source_depth)
        return (element)(0);
    const element value = source[source_first + row * source_row_stride + k * source_depth_stride];
    return scaled(source_conjugated ? conjugate(value) : value, source_scale);
}

/* As source_element, with `row` and `k` counted in the real product. */
real source_real(SOURCE_PARAMETERS(source), int side, int row, int k)
{
#if COMPLEX
    const element value = source_element(SOURCE(source), side == LEFT ? row >> 1 : row, k >> 1);
    if (side == RIGHT)
        return k & 1 ? value.y : value.x;
    return (row & 1) == (k & 1) ? value.x : row & 1 ? value.y : -value.y;
#else
    return source_element(SOURCE(source), row, k);
#endif
}

/* A block of `rows` x `cols` reals, of which only `triangle` is touched. Its first row meets the
   diagonal in column `diagonal`. */
#define BLOCK_PARAMETERS MATRIX(real, output), int rows, int cols, int triangle, int diagonal
#define BLOCK PASS_MATRIX(output), rows, cols, triangle, diagonal

/* The launch's second dimension splits the depth into slices, each of which writes a plane of its
   own. The first slice starts from beta times `earlier`, which may be the output itself. */
#define OUTPUT_PARAMETERS                                                                          \
    BLOCK_PARAMETERS, MATRIX(const real, earlier), real beta, int depth_begin, int depth_end,      \
        int slice_depth
#define OUTPUT BLOCK, PASS_MATRIX(earlier), beta, depth_begin, depth_end, slice_depth

/* The columns that a row of the block has in its triangle. */
int2 stored_columns(BLOCK_PARAMETERS, int row)
{
    const int on_diagonal = (row >> COMPLEX) + diagonal;
    return (int2)(triangle == UPPER ? on_diagonal : 0, row >= rows ? 0
                                                       : triangle == LOWER
                                                           ? min(on_diagonal + 1, cols)
                                                           : cols);
}

bool is_stored(BLOCK_PARAMETERS, int row, int col)
{
    const int2 columns = stored_columns(BLOCK, row);
    return col >= columns.x && col < columns.y;
}

/* A work-group's part of a launch. */
typedef struct {
    int row, col; /* in tiles */
    int begin, end;
} assignment;

/* The row and column of the work-group's tile, among `down` x `across`. */
int2 tile_of_group(int down, int across)
{
    const int first_row = (int)get_group_id(0) / (BAND * across) * BAND;
    const int in_band = (int)get_group_id(0) % (BAND * across);
    const int band_rows = min(BAND, down - first_row);
    return (int2)(first_row + in_band % band_rows, in_band / band_rows);
}

assignment assign(OUTPUT_PARAMETERS, int tile_rows, int tile_cols)
{
    const int2 tile =
        tile_of_group((rows + tile_rows - 1) / tile_rows, (cols + tile_cols - 1) / tile_cols);
    assignment mine;
    mine.row = tile.x;
    mine.col = tile.y;
    mine.begin = depth_begin + (int)get_group_id(1) * slice_depth;
    const int top = mine.row * tile_rows;
    const bool is_empty =
        stored_columns(BLOCK, top).x >= (mine.col + 1) * tile_cols ||
        stored_columns(BLOCK, min(top + tile_rows, rows) - 1).y <= mine.col * tile_cols;
    mine.end = is_empty ? mine.begin : min(mine.begin + slice_depth, depth_end);
    return mine;
}

/* At a ragged edge, work-items with nothing to store leave, which in effect shrinks the tile. */
bool is_outside(OUTPUT_PARAMETERS, int row, int col)
{
    return row >= rows || col >= cols;
}

packed initial_sum(OUTPUT_PARAMETERS, int row, int col)
{
    const bool is_there = beta != 0 && get_group_id(1) == 0 && is_stored(BLOCK, row, col);
    return (packed)beta * (is_there ? AT(earlier, row, col) : 0);
}

void store_sum(OUTPUT_PARAMETERS, int row, int col, packed sum)
{
    if (is_stored(BLOCK, row, col))
        AT(output, row, (int)get_group_id(1) * cols + col) = (real)sum;
}

/* A packed factor is a list of tiles, each `pitch` deep. A launch starts at tile `first`. */
#define PACKED_PARAMETERS int pitch, int first_left, int first_right

int packed_offset(int tile, int tile_rows, int pitch, int k)
{
    return (tile * pitch + k) * tile_rows;
}
