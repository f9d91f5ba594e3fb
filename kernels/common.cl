/* What every kernel shares. A program is this file, a family's file, pack.cl, direct.cl,
   sum.cl and solve.cl, built for one precision.

   DOUBLE_PRECISION  1 for double, 0 for float
   COMPLEX           1 if elements are pairs of reals
   PACKED_DOUBLE     1 if packed reals are doubles, whatever the precision
   TILE_ROWS         rows of the output that a work-group multiplies; TILE_COLS likewise
   DEPTH_STEP        how far k advances in one turn of a multiply kernel's loop
   BAND              rows of tiles that are walked together, so that their operands stay cached

   A complex product runs on the real kernels, as a real product of twice the rows and depth:

       | re a  -im a |   | re b |   | re ab |
       | im a   re a | x | im b | = | im ab |

   The result is the complex matrix as BLAS stores it, and no operation is wasted.

   Indices are 32 bits wide: the host keeps each buffer under 2^31 reals. */

#if DOUBLE_PRECISION || PACKED_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if DOUBLE_PRECISION
#define REAL double
#else
#define REAL float
#endif
#if PACKED_DOUBLE
#define PACKED double
#else
#define PACKED REAL
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

/* OpenCL has no vectors of one element; this lets a width of 1 be spelled like any other. */
typedef PACKED JOIN(PACKED, 1);

/* A vector whose parts can be indexed. */
#define INDEXED_VECTOR(width)                                                                      \
    union {                                                                                        \
        JOIN(PACKED, width) whole;                                                                 \
        PACKED parts[width];                                                                       \
    }

typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef PACKED packed;

#define UNROLL _Pragma("unroll")
#define GROUP_OF(size) __attribute__((reqd_work_group_size(size, 1, 1)))

enum { LEFT, RIGHT };

#if COMPLEX
typedef real2 element;

element times(element a, element b)
{
    return (element)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* A real factor multiplies each part by itself, so its zero imaginary part never meets an Inf. */
element scaled(element value, real2 factor)
{
    return factor.y == 0 ? value * factor.x : times(value, factor);
}
#else
typedef real element;

element times(element a, element b)
{
    return a * b;
}

element scaled(element value, real2 factor)
{
    return value * factor.x;
}
#endif

/* A piece of a factor as it was uploaded: `rows` x `depth` elements. */
#define SOURCE_PARAMETERS(name)                                                                    \
    global const element *restrict name, int name##_rows, int name##_depth, int name##_row_stride, \
        int name##_depth_stride, int name##_conjugated, real2 name##_scale
#define SOURCE(name)                                                                               \
    name, name##_rows, name##_depth, name##_row_stride, name##_depth_stride, name##_conjugated,    \
        name##_scale

/* Zero outside the piece. */
element source_element(SOURCE_PARAMETERS(source), int row, int k)
{
    if (row >= source_rows || k >= source_depth)
        return (element)(0);
    element value = source[row * source_row_stride + k * source_depth_stride];
#if COMPLEX
    value = scaled((element)(value.x, source_conjugated ? -value.y : value.y), source_scale);
#endif
    return value;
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

/* A dense column-major block of the product. The launch's second dimension splits the depth into
   slices, each of which writes a plane of its own. The first slice starts from a block of
   `earlier`, which may be the output itself; a stride of 0 means that there is none. */
#define OUTPUT_PARAMETERS                                                                          \
    global real *output, int rows, int cols, global const real *earlier, int earlier_first,        \
        int earlier_stride, int depth_begin, int depth_end, int slice_depth
#define OUTPUT                                                                                     \
    output, rows, cols, earlier, earlier_first, earlier_stride, depth_begin, depth_end, slice_depth

/* A work-group's part of a launch. */
typedef struct {
    int row, col; /* in tiles */
    int begin, end;
} assignment;

assignment assign(OUTPUT_PARAMETERS, int tile_rows, int tile_cols)
{
    const int down = (rows + tile_rows - 1) / tile_rows;
    const int band_size = BAND * ((cols + tile_cols - 1) / tile_cols);
    const int first_row = (int)get_group_id(0) / band_size * BAND;
    const int in_band = (int)get_group_id(0) % band_size;
    const int band_rows = min(BAND, down - first_row);
    assignment mine;
    mine.row = first_row + in_band % band_rows;
    mine.col = in_band / band_rows;
    mine.begin = depth_begin + (int)get_group_id(1) * slice_depth;
    mine.end = min(mine.begin + slice_depth, depth_end);
    return mine;
}

/* At a ragged edge, work-items with nothing to store leave, which in effect shrinks the tile. */
bool is_outside(OUTPUT_PARAMETERS, int row, int col)
{
    return row >= rows || col >= cols;
}

packed initial_sum(OUTPUT_PARAMETERS, int row, int col)
{
    const bool is_there =
        earlier_stride != 0 && get_group_id(1) == 0 && !is_outside(OUTPUT, row, col);
    return is_there ? earlier[earlier_first + col * earlier_stride + row] : 0;
}

void store_sum(OUTPUT_PARAMETERS, int row, int col, packed sum)
{
    if (!is_outside(OUTPUT, row, col))
        output[((int)get_group_id(1) * cols + col) * rows + row] = (real)sum;
}

/* A packed factor is a list of tiles, each `pitch` deep. A launch starts at tile `first`. */
#define PACKED_PARAMETERS int pitch, int first_left, int first_right

int packed_offset(int tile, int tile_rows, int pitch, int k)
{
    return (tile * pitch + k) * tile_rows;
}
