/* Solves with one diagonal block of a triangle, by substitution: inverting it would lose accuracy.

   SOLVE_ROWS  the block's largest order; each work-item holds one row
   SOLVE_COLS  right-hand sides that each work-group solves together

   The right-hand sides are the rows of their source, and `output` has the same strides. */

#if COMPLEX
/* Smith's method, which does not overflow by squaring the divisor. */
element divided(element a, element b)
{
    if (fabs(b.x) < fabs(b.y)) {
        a = (element)(a.y, -a.x);
        b = (element)(b.y, -b.x);
    }
    const real ratio = b.y / b.x;
    return (element)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}
#else
element divided(element a, element b)
{
    return a / b;
}
#endif

/* Rows that are solved between one pair of barriers. More would take long to compile. */
#define LONGEST_STRIDE (COMPLEX ? 4 : 8)
#define STRIDE (SOLVE_ROWS < LONGEST_STRIDE ? SOLVE_ROWS : LONGEST_STRIDE)

/* When a row is solved; and so also which row is solved when. */
int turn_of(int row, int order, int is_lower)
{
    return is_lower || row >= order ? row : order - 1 - row;
}

/* A row's entries in the columns of the stride that begins at turn `now`. */
void read_factors(SOURCE_PARAMETERS(triangle), int is_lower, int row, int now,
                  element factors[STRIDE])
{
    UNROLL
    for (int i = 0; i < STRIDE; i++)
        factors[i] =
            source_element(SOURCE(triangle), row, turn_of(now + i, triangle_rows, is_lower));
}

/* One right-hand side of one stride. */
void substitute(local element corner[STRIDE][STRIDE], int is_unit,
                local element given[STRIDE][SOLVE_COLS], local element solved[STRIDE][SOLVE_COLS],
                int col)
{
    element values[STRIDE];
    UNROLL
    for (int i = 0; i < STRIDE; i++) {
        element value = given[i][col];
        UNROLL
        for (int earlier = 0; earlier < i; earlier++)
            value -= times(corner[i][earlier], values[earlier]);
        solved[i][col] = values[i] = is_unit ? value : divided(value, corner[i][i]);
    }
}

kernel GROUP_OF(SOLVE_ROWS) void solve(SOURCE_PARAMETERS(triangle), SOURCE_PARAMETERS(given),
                                       global element *output, int output_is_zero, real2 alpha,
                                       int is_lower, int is_unit)
{
    local element corner[STRIDE][STRIDE];
    local element unsolved[STRIDE][SOLVE_COLS];
    local element solved[STRIDE][SOLVE_COLS];
    const int order = triangle_rows;
    const int row = get_local_id(0);
    const int turn = turn_of(row, order, is_lower);
    const int first = get_group_id(0) * SOLVE_COLS;
    const int count = row < order ? min(SOLVE_COLS, given_rows - first) : 0;
    const int at = first * given_row_stride + row * given_depth_stride;

    element rest[SOLVE_COLS];
    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++) {
        rest[j] = scaled(source_element(SOURCE(given), first + j, row), alpha);
        if (j < count && !output_is_zero)
            rest[j] -= output[at + j * given_row_stride];
    }

    element factors[STRIDE];
    read_factors(SOURCE(triangle), is_lower, row, 0, factors);
    for (int now = 0; now < order; now += STRIDE) {
        const int place = turn - now;
        if (place >= 0 && place < STRIDE) {
            UNROLL
            for (int i = 0; i < STRIDE; i++)
                corner[place][i] = factors[i];
            UNROLL
            for (int j = 0; j < SOLVE_COLS; j++)
                unsolved[place][j] = rest[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row < SOLVE_COLS)
            substitute(corner, is_unit, unsolved, solved, row);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place >= STRIDE) {
            UNROLL
            for (int i = 0; i < STRIDE; i++) {
                UNROLL
                for (int j = 0; j < SOLVE_COLS; j++)
                    rest[j] -= times(factors[i], solved[i][j]);
            }
            read_factors(SOURCE(triangle), is_lower, row, now + STRIDE, factors);
        } else if (place >= 0) {
            UNROLL
            for (int j = 0; j < SOLVE_COLS; j++)
                rest[j] = solved[place][j];
        }
    }

    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++)
        if (j < count)
            output[at + j * given_row_stride] = rest[j];
}
