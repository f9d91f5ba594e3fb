/* Solves with one diagonal block of a triangle, by substitution: inverting it would lose accuracy.

   SOLVE_ROWS  the block's largest order; each work-item holds one row
   SOLVE_COLS  right-hand sides that each work-group solves together

   The right-hand sides are the rows of `given`, or its columns if it is transposed. `output` is
   laid out likewise, and may be the same matrix. Unless `most` is 0, a solution with a magnitude
   above it, or one that is not zero and below `least`, sets `alarm` to NaN. */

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

#if COMPLEX
#define RECIPROCAL(divisor) (divisor)
#define QUOTIENT(value, divisor, reciprocal) divided(value, divisor)
#else
/* Divisions that wait for each other would take most of the kernel's time. A product with the
   reciprocal, corrected once by its exact residual, is as accurate. */
#define RECIPROCAL(divisor) (1 / (divisor))
#define QUOTIENT corrected_quotient
real corrected_quotient(real value, real divisor, real reciprocal)
{
    const real estimate = value * reciprocal;
    return fma(fma(-estimate, divisor, value), reciprocal, estimate);
}
#endif

/* One right-hand side of one stride. The corner's last column holds the diagonal's reciprocals. */
void substitute(local element corner[STRIDE][STRIDE + 1], int is_unit,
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
        values[i] = is_unit ? value : QUOTIENT(value, corner[i][i], corner[i][STRIDE]);
    }
    UNROLL
    for (int i = 0; i < STRIDE; i++)
        solved[i][col] = values[i];
}

bool is_in_range(real value, real least, real most)
{
    return fabs(value) <= most && (fabs(value) >= least || value == 0);
}

#define ENTRY(matrix, j)                                                                           \
    AT(matrix, is_transposed ? row : first + j, is_transposed ? first + j : row)

kernel GROUP_OF(SOLVE_ROWS) void solve(SOURCE_PARAMETERS(triangle), MATRIX(const element, given),
                                       MATRIX(element, output), int sides, int is_transposed,
                                       int subtracts_output, real2 alpha, int is_lower, int is_unit,
                                       MATRIX(real, alarm), real least, real most)
{
    local element corner[STRIDE][STRIDE + 1];
    local element unsolved[STRIDE][SOLVE_COLS];
    local element solved[STRIDE][SOLVE_COLS];
    const int order = triangle_rows;
    const int row = get_local_id(0);
    const int turn = turn_of(row, order, is_lower);
    const int first = get_group_id(0) * SOLVE_COLS;
    const int count = row < order ? min(SOLVE_COLS, sides - first) : 0;

    element rest[SOLVE_COLS];
    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++) {
        rest[j] = j < count ? scaled(ENTRY(given, j), alpha) : (element)(0);
        if (j < count && subtracts_output)
            rest[j] -= ENTRY(output, j);
    }

    const element reciprocal = RECIPROCAL(
        row < order && !is_unit ? source_element(SOURCE(triangle), row, row) : from_real(1));
    element coming[STRIDE];
    read_factors(SOURCE(triangle), is_lower, row, 0, coming);
    for (int now = 0; now < order; now += STRIDE) {
        const int place = turn - now;
        element factors[STRIDE];
        UNROLL
        for (int i = 0; i < STRIDE; i++)
            factors[i] = coming[i];
        /* The next stride's factors are on their way while this one is solved. */
        if (place >= STRIDE)
            read_factors(SOURCE(triangle), is_lower, row, now + STRIDE, coming);
        if (place >= 0 && place < STRIDE) {
            UNROLL
            for (int i = 0; i < STRIDE; i++)
                corner[place][i] = factors[i];
            corner[place][STRIDE] = reciprocal;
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
        } else if (place >= 0) {
            UNROLL
            for (int j = 0; j < SOLVE_COLS; j++)
                rest[j] = solved[place][j];
        }
    }

    bool is_unusual = false;
    UNROLL
    for (int j = 0; j < SOLVE_COLS; j++) {
        if (j < count) {
            ENTRY(output, j) = rest[j];
            is_unusual |= !is_in_range(real_part(rest[j]), least, most);
#if COMPLEX
            is_unusual |= !is_in_range(rest[j].y, least, most);
#endif
        }
    }
    if (is_unusual && most != 0)
        AT(alarm, 0, 0) = NAN;
}
