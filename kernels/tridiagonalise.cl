/* Reduces a panel of a Hermitian matrix to tridiagonal form, as LAPACK's latrd does.

   SIDE        SIDE x SIDE work-items hold a tile of the matrix in their registers
   MOST_ITEMS  each of them holds at most MOST_ITEMS x MOST_ITEMS elements; at most GROUP / SIDE / 2
   WIDTH       the columns of a panel; at most GROUP
   BATCH       how many loads a work-item starts before it uses the first

   With the panel's reflectors so far, the matrix is B = A - V W' - W V'. Column k of B has `alpha`
   in row k + 1 and a vector x below. The reflector is v = (1, scale x), and B v is column k + 1 of
   B plus scale B x. So the product needs no norm beforehand, and a column takes only two steps:
   multiply_column forms every sum over x, and finish_column gives v, w and the next x. */

/* The columns of `panel`. V stands twice, so that (V W) (W V)' is one product of two views. */
#define V_COL(l) (l)
#define W_COL(l) (WIDTH + (l))
#define SECOND_V_COL(l) (2 * WIDTH + (l))
#define X_COL (3 * WIDTH)

/* The rows of `sums`: V' x, W' x and x' x, and then each work-group's share of x' A x. */
#define V_DOT(l) (2 * (l) + 1)
#define W_DOT(l) (2 * (l) + 2)
#define X_DOT 0
#define FORM_SHARE(group) (2 * WIDTH + (group))

#define MOST_EDGE (SIDE * MOST_ITEMS)
/* The odd pitch avoids bank conflicts. */
#define TILE_SUM(line, item) shared[(line) * (SIDE + 1) + (item)]
#define TILE_SUMS_SIZE (2 * MOST_EDGE * (SIDE + 1))
#define ROW_SUMS_SIZE (2 * GROUP + 4 * WIDTH)
#define SHARED_SIZE (TILE_SUMS_SIZE > ROW_SUMS_SIZE ? TILE_SUMS_SIZE : ROW_SUMS_SIZE)

/* PoCL 3.1 lets one work-item decide a branch for all, unless a barrier stands between that branch
   and the end of a loop that has barriers. */
#if PTX
#define END_OF_BRANCH()
#else
#define END_OF_BRANCH() barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define INLINE __attribute__((always_inline))

/* A has order m. Row i of A x is the sum of row i of `parts`, which has a column for each tile of a
   row of tiles and one more, since a tile on the diagonal counts for its rows and for its columns.
 */
#define WORKSPACE                                                                                  \
    int m, MATRIX(element, a), MATRIX(element, panel), MATRIX(element, parts), MATRIX(element, sums)
#define PASS_WORKSPACE m, PASS_MATRIX(a), PASS_MATRIX(panel), PASS_MATRIX(parts), PASS_MATRIX(sums)

/* Two elements, `lo` and `hi`, that are added up together. */
#if COMPLEX
typedef JOIN(REAL, 4) pair;
#else
typedef real2 pair;
#endif

#define exchange_pair(value, mask)                                                                 \
    ((pair)(exchange_element((value).lo, mask), exchange_element((value).hi, mask)))

GROUP_REDUCTION(group_sum_pair, pair, PLUS, exchange_pair)

element adjoint_times(element a, element b)
{
    return times(conjugate(a), b);
}

/* The row and column of tile `number`, counting down the columns of a lower triangle of tiles. */
int2 tile_position(int number, int tiles)
{
    const int from_end = tiles * (tiles + 1) / 2 - 1 - number;
    int line = (sqrt(8.0f * from_end + 1) - 1) / 2;
    line += ((line + 1) * (line + 2) / 2 <= from_end) - (line * (line + 1) / 2 > from_end);
    return (int2)(tiles - 1 - (from_end - line * (line + 1) / 2), tiles - 1 - line);
}

/* Loads zeros above the diagonal and half of the diagonal, so that A is the tiles plus their
 * adjoints. */
INLINE void load_tile(int m, MATRIX(element, a), int edge, int2 corner,
                      element tile[MOST_ITEMS][MOST_ITEMS])
{
    const int item = get_local_id(0), top = corner.x + item % SIDE, left = corner.y + item / SIDE;
    UNROLL
    for (int c = 0; c < MOST_ITEMS; c++) {
        const int col = left + c * SIDE;
        const int end = col < corner.y + edge ? min(m, corner.x + edge) : 0;
        global const element *const column = &AT(a, top, col);
        UNROLL
        for (int r = 0; r < MOST_ITEMS; r++) {
            const int row = top + r * SIDE;
            tile[c][r] = row >= col && row < end ? column[r * SIDE] : 0;
        }
    }
    UNROLL
    for (int c = 0; c < MOST_ITEMS; c++)
        if (top == left)
            tile[c][c] = from_real(real_part(tile[c][c]) / 2);
}

/* The lines of a tile are its rows and then its columns, and a work-item looks after one of them.
   Returns its row of x and of A x, or m if there is none. */
int row_of_line(int m, int edge, int2 position)
{
    const int line = get_local_id(0);
    return line < edge       ? position.x * edge + line
           : line < 2 * edge ? (position.y - 1) * edge + line
                             : m;
}

element x_at(int m, global const element *x, int k, int row)
{
    return row > k + 1 && row < m ? x[row] : 0;
}

/* Leaves a work-item's terms of T x and T' x in TILE_SUM. */
INLINE void multiply_tile(int edge, element tile[MOST_ITEMS][MOST_ITEMS],
                          local const element *x_of_lines, local element *shared)
{
    const int down = get_local_id(0) % SIDE, across = get_local_id(0) / SIDE;
    element x_of_rows[MOST_ITEMS], row_sums[MOST_ITEMS];
    UNROLL
    for (int r = 0; r < MOST_ITEMS; r++) {
        x_of_rows[r] = x_of_lines[down + r * SIDE];
        row_sums[r] = 0;
    }
    UNROLL
    for (int c = 0; c < MOST_ITEMS; c++) {
        const int line = edge + across + c * SIDE;
        element col_sum = 0;
        UNROLL
        for (int r = 0; r < MOST_ITEMS; r++) {
            row_sums[r] += times(tile[c][r], x_of_lines[line]);
            col_sum += adjoint_times(tile[c][r], x_of_rows[r]);
        }
        if (c * SIDE < edge)
            TILE_SUM(line, down) = col_sum;
    }
    UNROLL
    for (int r = 0; r < MOST_ITEMS; r++)
        if (r * SIDE < edge)
            TILE_SUM(down + r * SIDE, across) = row_sums[r];
}

/* Returns the sum of the work-item's line. */
element store_line(int m, MATRIX(element, parts), int edge, int2 position,
                   local const element *shared)
{
    const int line = get_local_id(0), row = row_of_line(m, edge, position);
    if (row >= m)
        return 0;
    element sums[2] = {0, 0};
    UNROLL
    for (int i = 0; i < SIDE; i++)
        sums[i % 2] += TILE_SUM(line, i);
    return AT(parts, row, line < edge ? position.y : position.x + 1) = sums[0] + sums[1];
}

/* A work-item's terms of column' x. */
element dot_terms(int m, global const element *column, global const element *x, int k)
{
    element sum = 0;
    for (int first = k + 2 + get_local_id(0); first < m; first += BATCH * GROUP) {
        element left[BATCH], right[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const int row = first + i * GROUP;
            left[i] = row < m ? column[row] : 0;
            right[i] = row < m ? x[row] : 0;
        }
        UNROLL
        for (int i = 0; i < BATCH; i++)
            sum += adjoint_times(left[i], right[i]);
    }
    return sum;
}

/* The tile that a work-group has in its registers. */
typedef struct {
    int number;
    int2 position;
} held_tile;

/* Fills `parts` and `sums`. A work-group takes its tiles forwards for one column and backwards for
   the next, so that it starts with the tile that it holds and goes on with those in the cache. */
INLINE void multiply_column(WORKSPACE, int k, int edge, element tile[MOST_ITEMS][MOST_ITEMS],
                            held_tile *held, local element *shared, local element *x_of_lines)
{
    const int item = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
    global const element *const x = &AT(panel, 0, X_COL);
    element x_of_line = held->number < 0 ? 0 : x_at(m, x, k, row_of_line(m, edge, held->position));

    /* The last groups have the fewest tiles, and so the most of these products. */
    int dot = groups - 1 - group;
    element of_dot = 0;
    for (; dot <= 2 * k; dot += groups) {
        const int l = (dot - 1) / 2;
        const int col = dot == X_DOT ? X_COL : dot == V_DOT(l) ? V_COL(l) : W_COL(l);
        of_dot = dot_terms(m, &AT(panel, 0, col), x, k);
        if (dot + groups > 2 * k)
            break;
        of_dot = group_sum(of_dot, shared);
        if (item == 0)
            AT(sums, dot, 0) = of_dot;
        END_OF_BRANCH();
    }

    /* Each turn adds up the tile before while its own is on the way. */
    const int tiles = (m + edge - 1) / edge;
    const int turns = (tiles * (tiles + 1) / 2 + groups - 1 - group) / groups;
    element form = 0;
    for (int turn = 0; turn <= turns; turn++) {
        const int number = group + groups * (k % 2 ? turns - 1 - turn : turn);
        const int2 before = held->position;
        if (turn < turns && number != held->number) {
            *held = (held_tile){number, tile_position(number, tiles)};
            x_of_line = x_at(m, x, k, row_of_line(m, edge, held->position));
            if (item < SIDE * SIDE)
                load_tile(m, PASS_MATRIX(a), edge, held->position * edge, tile);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (turn > 0)
            form += adjoint_times(x_of_lines[item],
                                  store_line(m, PASS_MATRIX(parts), edge, before, shared));
        x_of_lines[item] = x_of_line;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (turn < turns && item < SIDE * SIDE)
            multiply_tile(edge, tile, x_of_lines, shared);
        END_OF_BRANCH();
    }
    const pair both = group_sum_pair((pair)(of_dot, form), (local pair *)shared);
    if (item == 0 && dot <= 2 * k)
        AT(sums, dot, 0) = both.lo;
    if (item == 0)
        AT(sums, FORM_SHARE(group), 0) = both.hi;
    END_OF_BRANCH();
}

/* From here on, a pair is a row of column k + 1 of B and the same row of B x. The terms of one row
   are dealt out to `slices` work-items. */

/* What column l of V and of W are multiplied by in such a pair. */
typedef struct {
    pair of_v, of_w;
} multipliers;

multipliers fetch_multipliers(MATRIX(element, panel), MATRIX(element, sums), int k, int l)
{
    if (l >= k)
        return (multipliers){0, 0};
    return (multipliers){(pair)(conjugate(AT(panel, k + 1, W_COL(l))), AT(sums, W_DOT(l), 0)),
                         (pair)(conjugate(AT(panel, k + 1, V_COL(l))), AT(sums, V_DOT(l), 0))};
}

element terms_of_parts(MATRIX(element, parts), int row, int count, int slice, int slices)
{
    element sum = 0;
    for (int first = slice; first < count; first += BATCH * slices) {
        element loaded[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            loaded[i] = first + i * slices < count ? AT(parts, row, first + i * slices) : 0;
        UNROLL
        for (int i = 0; i < BATCH; i++)
            sum += loaded[i];
    }
    return sum;
}

typedef struct {
    element v[BATCH], w[BATCH];
} panel_batch;

INLINE panel_batch fetch_panel(MATRIX(element, panel), int row, int k, int first, int slices)
{
    panel_batch batch;
    UNROLL
    for (int i = 0; i < BATCH; i++) {
        const int l = first + i * slices;
        batch.v[i] = l < k ? AT(panel, row, V_COL(l)) : 0;
        batch.w[i] = l < k ? AT(panel, row, W_COL(l)) : 0;
    }
    return batch;
}

/* The caller has fetched the first batch. */
INLINE pair terms_of_panel(panel_batch batch, MATRIX(element, panel), int row, int k, int slice,
                           int slices, local const multipliers *all)
{
    pair sum = 0;
    for (int first = slice; first < k; first += BATCH * slices) {
        if (first > slice)
            batch = fetch_panel(PASS_MATRIX(panel), row, k, first, slices);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const multipliers by = all[min(first + i * slices, k - 1)];
            sum += (pair)(times(batch.v[i], by.of_v.lo) + times(batch.w[i], by.of_w.lo),
                          times(batch.v[i], by.of_v.hi) + times(batch.w[i], by.of_w.hi));
        }
    }
    return sum;
}

pair add_slices(local const pair *terms, int lanes, int slices)
{
    pair sum = 0;
    for (int first = 0; first < slices; first += BATCH) {
        UNROLL
        for (int i = 0; i < BATCH; i++)
            sum += first + i < slices ? terms[(first + i) * lanes] : 0;
    }
    return sum;
}

#define RESULTS MATRIX(real, diagonal), MATRIX(real, off_diagonal), MATRIX(element, tau)
#define PASS_RESULTS PASS_MATRIX(diagonal), PASS_MATRIX(off_diagonal), PASS_MATRIX(tau)

/* Stores a row of v, of w = tau B v - |tau|^2 (v' B v) v / 2 and of the next x. `head` is the pair
   of row k + 1, and `form` is x' B x. */
INLINE void finish_row(MATRIX(element, a), MATRIX(element, panel), RESULTS, int k, int row,
                       element x, pair own, pair head, real form, reflector h)
{
    const bool is_head = row == k + 1;
    const real corner = real_part(head.lo);
    const element head_product = times(h.scale, head.hi);
    const real shift =
        squared(h.tau) / 2 * (corner + 2 * real_part(head_product) + squared(h.scale) * form);
    const element head_w = times(h.tau, from_real(corner) + head_product) - from_real(shift);
    const element v = is_head ? from_real(1) : times(h.scale, x);
    const element w = is_head ? head_w : times(h.tau, own.lo + times(h.scale, own.hi)) - shift * v;
    AT(a, row, k) = AT(panel, row, V_COL(k)) = AT(panel, row, SECOND_V_COL(k)) = v;
    AT(panel, row, W_COL(k)) = w;
    if (is_head) {
        AT(diagonal, k + 1, 0) = corner - 2 * real_part(w);
        AT(off_diagonal, k, 0) = h.beta;
        AT(tau, k, 0) = h.tau;
    } else {
        AT(panel, row, X_COL) = own.lo - adjoint_times(head_w, v) - w;
    }
}

/* A work-group takes `lanes` rows at a time. The first is always row k + 1, which all others need.
   The time goes in waiting for memory, so all loads start before any is used. */
INLINE void finish_column(WORKSPACE, RESULTS, int k, int edge, int lanes, local element *shared,
                          local element *scratch)
{
    local pair *const terms = (local pair *)shared;
    local multipliers *const all = (local multipliers *)(terms + GROUP);
    const int item = get_local_id(0), groups = get_num_groups(0);
    const int lane = item % lanes, slice = item / lanes, slices = GROUP / lanes;
    for (int top = get_group_id(0) * (lanes - 1); top < m; top += groups * (lanes - 1)) {
        const int row = lane == 0 ? k + 1 : top + lane - 1;
        const bool has_row = slice < slices && (lane == 0 || (row > k + 1 && row < m));
        const element alpha = AT(panel, k + 1, X_COL), squares = AT(sums, X_DOT, 0);
        const element x = has_row ? AT(panel, row, X_COL) : 0;
        const element next = has_row && slice == 0 ? AT(a, row, k + 1) : 0;
        element share = item < groups ? AT(sums, FORM_SHARE(item), 0) : 0;
        const multipliers by = fetch_multipliers(PASS_MATRIX(panel), PASS_MATRIX(sums), k, item);
        const panel_batch batch =
            fetch_panel(PASS_MATRIX(panel), row, has_row ? k : 0, slice, slices);
        const element product = terms_of_parts(
            PASS_MATRIX(parts), row, has_row ? (m + edge - 1) / edge + 1 : 0, slice, slices);
        for (int group = item + GROUP; group < groups; group += GROUP)
            share += AT(sums, FORM_SHARE(group), 0);
        if (item < k)
            all[item] = by;
        const reflector h = make_reflector(alpha, real_part(squares));
        const real form = group_sum_real(
            real_part(share - 2 * adjoint_times(by.of_v.hi, by.of_w.hi)), (local real *)scratch);
        terms[item] = (pair)(next, product) - terms_of_panel(batch, PASS_MATRIX(panel), row,
                                                             has_row ? k : 0, slice, slices, all);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (has_row && slice == 0 && (lane > 0 || top == 0))
            finish_row(PASS_MATRIX(a), PASS_MATRIX(panel), PASS_RESULTS, k, row, x,
                       add_slices(terms + lane, lanes, slices), add_slices(terms, lanes, slices),
                       form, h);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* Column X_COL of `panel` holds the first column of A, and is left holding the first of the next
   panel. The reflectors replace the columns of A below the diagonal; the products never see that,
   because x is zero there. `edge` is a tile's, and a multiple of SIDE. */
kernel GROUP_OF(GROUP) void reduce_panel(WORKSPACE, RESULTS, int edge, int lanes, STEPS)
{
    local pair pairs[SHARED_SIZE / 2];
    local element scratch[GROUP];
    local element *const shared = (local element *)pairs;
    element tile[MOST_ITEMS][MOST_ITEMS];
    held_tile held = {-1, (int2)0};
    for (int step = first_step; step < end_step; step++) {
        MEET_BEFORE(step);
        if (step % 2 == 0)
            multiply_column(PASS_WORKSPACE, step / 2, edge, tile, &held, shared, scratch);
        else
            finish_column(PASS_WORKSPACE, PASS_RESULTS, step / 2, edge, lanes, shared, scratch);
    }
}

/* The largest magnitude of a real or imaginary part in each column of a lower triangle. A NaN
   counts as infinite. A work-group has one column. */
kernel GROUP_OF(GROUP) void largest_of_columns(int n, MATRIX(const element, a),
                                               MATRIX(real, largest))
{
    local real scratch[GROUP];
    const int col = get_group_id(0), parts = 1 + COMPLEX;
    global const real *const column = (global const real *)&AT(a, 0, col);
    real size = 0;
    for (int i = col * parts + get_local_id(0); i < n * parts; i += GROUP)
        size = isnan(column[i]) ? INFINITY : fmax(size, fabs(column[i]));
    size = group_max_real(size, scratch);
    if (get_local_id(0) == 0)
        AT(largest, col, 0) = size;
}
