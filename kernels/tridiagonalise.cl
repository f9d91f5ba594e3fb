/* Reduces a panel of a Hermitian matrix to tridiagonal form, as LAPACK's latrd does.

   SIDE        SIDE x SIDE work-items hold a tile of the matrix in their registers
   MOST_ITEMS  each of them holds at most MOST_ITEMS x MOST_ITEMS elements
   WIDTH       the columns of a panel
   BATCH       how many loads a work-item starts before it uses the first

   With the panel's reflectors so far, the matrix is B = A - V W' - W V'. Column k of B has `alpha` in
   row k + 1 and a vector x below. The reflector is v = (1, scale x), and B v is column k + 1 of B plus
   scale B x. So the product needs no norm beforehand, and a column takes only two steps:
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

/* PoCL 3.1 lets one work-item decide a branch for all, unless a barrier stands between that branch and
   the end of a loop that has barriers. */
#if PTX
#define END_OF_BRANCH()
#else
#define END_OF_BRANCH() barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define INLINE __attribute__((always_inline))

/* A has order m. Row i of A x is the sum of row i of `parts`, which has a column for each tile of a
   row of tiles and one more, since a tile on the diagonal counts for its rows and for its columns. */
#define WORKSPACE                                                                                  \
    int m, MATRIX(element, a), MATRIX(element, panel), MATRIX(element, parts), MATRIX(element, sums)
#define PASS_WORKSPACE m, PASS_MATRIX(a), PASS_MATRIX(panel), PASS_MATRIX(parts), PASS_MATRIX(sums)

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

/* Loads zeros above the diagonal and half of the diagonal, so that A is the tiles plus their adjoints. */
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

/* Leaves a work-item's terms of T x and T' x in TILE_SUM, and returns its share of x' A x. */
INLINE real multiply_tile(int m, global const element *x, int k, int edge, int2 corner,
                          element tile[MOST_ITEMS][MOST_ITEMS], local element *shared)
{
    const int down = get_local_id(0) % SIDE, across = get_local_id(0) / SIDE;
    element x_of_row[MOST_ITEMS], x_of_col[MOST_ITEMS], row_sums[MOST_ITEMS];
    UNROLL
    for (int i = 0; i < MOST_ITEMS; i++) {
        const int row = corner.x + down + i * SIDE, col = corner.y + across + i * SIDE;
        x_of_row[i] = row > k + 1 && row < m ? x[row] : 0;
        x_of_col[i] = col > k + 1 && col < m ? x[col] : 0;
        row_sums[i] = 0;
    }
    UNROLL
    for (int c = 0; c < MOST_ITEMS; c++) {
        if (c * SIDE >= edge)
            continue;
        element col_sum = 0;
        UNROLL
        for (int r = 0; r < MOST_ITEMS; r++) {
            row_sums[r] += times(tile[c][r], x_of_col[c]);
            col_sum += adjoint_times(tile[c][r], x_of_row[r]);
        }
        TILE_SUM(edge + across + c * SIDE, down) = col_sum;
    }
    real form = 0;
    UNROLL
    for (int r = 0; r < MOST_ITEMS; r++) {
        if (r * SIDE < edge)
            TILE_SUM(down + r * SIDE, across) = row_sums[r];
        form += 2 * real_part(adjoint_times(x_of_row[r], row_sums[r]));
    }
    return form;
}

void store_tile_sums(int m, MATRIX(element, parts), int edge, int2 position, local element *shared)
{
    for (int line = get_local_id(0); line < 2 * edge; line += GROUP) {
        element sum = 0;
        UNROLL
        for (int i = 0; i < SIDE; i++)
            sum += TILE_SUM(line, i);
        const int row = line < edge ? position.x * edge + line : (position.y - 1) * edge + line;
        if (row < m)
            AT(parts, row, line < edge ? position.y : position.x + 1) = sum;
    }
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

/* Fills `parts` and `sums`. A work-group takes its tiles forwards for one column and backwards for
   the next, so that it starts with the tile that it holds and goes on with those in the cache. */
INLINE void multiply_column(WORKSPACE, int k, int edge, element tile[MOST_ITEMS][MOST_ITEMS],
                            int *held, local element *shared, local element *scratch)
{
    const int item = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
    global const element *const x = &AT(panel, 0, X_COL);
    /* The last groups have the fewest tiles. */
    for (int dot = groups - 1 - group; dot <= 2 * k; dot += groups) {
        const int l = (dot - 1) / 2;
        const int col = dot == X_DOT ? X_COL : dot == V_DOT(l) ? V_COL(l) : W_COL(l);
        const element sum = group_sum(dot_terms(m, &AT(panel, 0, col), x, k), scratch);
        if (item == 0)
            AT(sums, dot, 0) = sum;
        END_OF_BRANCH();
    }
    const int tiles = (m + edge - 1) / edge;
    const int turns = (tiles * (tiles + 1) / 2 + groups - 1 - group) / groups;
    real form = 0;
    for (int turn = 0; turn < turns; turn++) {
        const int number = group + groups * (k % 2 ? turns - 1 - turn : turn);
        const int2 position = tile_position(number, tiles);
        if (item < SIDE * SIDE) {
            if (number != *held)
                load_tile(m, PASS_MATRIX(a), edge, position * edge, tile);
            form += multiply_tile(m, x, k, edge, position * edge, tile, shared);
        }
        *held = number;
        barrier(CLK_LOCAL_MEM_FENCE);
        store_tile_sums(m, PASS_MATRIX(parts), edge, position, shared);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    form = group_sum_real(form, (local real *)scratch);
    if (item == 0)
        AT(sums, FORM_SHARE(group), 0) = from_real(form);
    END_OF_BRANCH();
}

/* One row of column k + 1 of B, and of B x. */
typedef struct {
    element next, product;
} row_terms;

/* What column l of V and of W are multiplied by in those two. */
typedef struct {
    row_terms of_v, of_w;
} multipliers;

/* Fills `all`, and returns a work-item's terms of x' B x. */
real fetch_multipliers(WORKSPACE, int k, local multipliers *all)
{
    real form = 0;
    for (int l = get_local_id(0); l < max(k, (int)get_num_groups(0)); l += GROUP) {
        const real share = l < get_num_groups(0) ? real_part(AT(sums, FORM_SHARE(l), 0)) : 0;
        if (l < k) {
            const multipliers own = {
                {conjugate(AT(panel, k + 1, W_COL(l))), AT(sums, W_DOT(l), 0)},
                {conjugate(AT(panel, k + 1, V_COL(l))), AT(sums, V_DOT(l), 0)}};
            all[l] = own;
            form -= 2 * real_part(adjoint_times(own.of_v.product, own.of_w.product));
        }
        form += share;
    }
    return form;
}

/* In this function and the next, a row's terms are dealt out to `slices` work-items. */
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

row_terms subtract_panel(row_terms terms, MATRIX(element, panel), int row, int k, int slice,
                         int slices, local const multipliers *all)
{
    for (int first = slice; first < k; first += BATCH * slices) {
        element v[BATCH], w[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const int l = first + i * slices;
            v[i] = l < k ? AT(panel, row, V_COL(l)) : 0;
            w[i] = l < k ? AT(panel, row, W_COL(l)) : 0;
        }
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const int l = first + i * slices;
            if (l >= k)
                continue;
            terms.next -= times(v[i], all[l].of_v.next) + times(w[i], all[l].of_w.next);
            terms.product -= times(v[i], all[l].of_v.product) + times(w[i], all[l].of_w.product);
        }
    }
    return terms;
}

row_terms add_slices(local const row_terms *terms, int lanes, int slices)
{
    row_terms sum = {0, 0};
    for (int slice = 0; slice < slices; slice++) {
        sum.next += terms[slice * lanes].next;
        sum.product += terms[slice * lanes].product;
    }
    return sum;
}

#define RESULTS MATRIX(real, diagonal), MATRIX(real, off_diagonal), MATRIX(element, tau)
#define PASS_RESULTS PASS_MATRIX(diagonal), PASS_MATRIX(off_diagonal), PASS_MATRIX(tau)

/* A work-group takes `lanes` rows at a time. The first is always row k + 1, which all others need. */
INLINE void finish_column(WORKSPACE, RESULTS, int k, int edge, int lanes, local element *shared,
                          local element *scratch)
{
    local row_terms *const terms = (local row_terms *)shared;
    local multipliers *const all = (local multipliers *)(terms + GROUP);
    const int item = get_local_id(0), lane = item % lanes, slice = item / lanes;
    const int slices = GROUP / lanes, part_count = (m + edge - 1) / edge + 1;
    for (int top = get_group_id(0) * (lanes - 1); top < m; top += get_num_groups(0) * (lanes - 1)) {
        const int row = lane == 0 ? k + 1 : top + lane - 1;
        const bool has_row = slice < slices && (lane == 0 || (row > k + 1 && row < m));
        const element alpha = AT(panel, k + 1, X_COL), squares = AT(sums, X_DOT, 0);
        const element x = has_row ? AT(panel, row, X_COL) : 0;
        row_terms own = {has_row && slice == 0 ? AT(a, row, k + 1) : 0, 0};
        real form = fetch_multipliers(PASS_WORKSPACE, k, all);
        if (has_row)
            own.product = terms_of_parts(PASS_MATRIX(parts), row, part_count, slice, slices);
        const reflector h = make_reflector(alpha, real_part(squares));
        form = group_sum_real(form, (local real *)scratch);
        if (has_row)
            terms[item] = subtract_panel(own, PASS_MATRIX(panel), row, k, slice, slices, all);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (has_row && slice == 0 && (lane > 0 || top == 0)) {
            const row_terms head = add_slices(terms, lanes, slices);
            own = add_slices(terms + lane, lanes, slices);
            const real corner = real_part(head.next);
            const element head_product = times(h.scale, head.product);
            /* w = tau B v - |tau|^2 (v' B v) v / 2 */
            const real shift = squared(h.tau) / 2 *
                               (corner + 2 * real_part(head_product) + squared(h.scale) * form);
            const element head_w =
                times(h.tau, from_real(corner) + head_product) - from_real(shift);
            const element v = lane == 0 ? from_real(1) : times(h.scale, x);
            const element w =
                lane == 0 ? head_w
                          : times(h.tau, own.next + times(h.scale, own.product)) - shift * v;
            AT(a, row, k) = AT(panel, row, V_COL(k)) = AT(panel, row, SECOND_V_COL(k)) = v;
            AT(panel, row, W_COL(k)) = w;
            if (lane == 0) {
                AT(diagonal, k + 1, 0) = corner - 2 * real_part(w);
                AT(off_diagonal, k, 0) = h.beta;
                AT(tau, k, 0) = h.tau;
            } else {
                AT(panel, row, X_COL) = own.next - adjoint_times(head_w, v) - w;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* Column X_COL of `panel` holds the first column of A, and is left holding the first of the next
   panel. The reflectors replace the columns of A below the diagonal; the products never see that,
   because x is zero there. `edge` is a tile's, and a multiple of SIDE. */
kernel GROUP_OF(GROUP) void reduce_panel(WORKSPACE, RESULTS, int edge, int lanes, STEPS)
{
    local element shared[SHARED_SIZE], scratch[GROUP];
    element tile[MOST_ITEMS][MOST_ITEMS];
    int held = -1;
    for (int step = first_step; step < end_step; step++) {
        MEET_BEFORE(step);
        if (step % 2 == 0)
            multiply_column(PASS_WORKSPACE, step / 2, edge, tile, &held, shared, scratch);
        else
            finish_column(PASS_WORKSPACE, PASS_RESULTS, step / 2, edge, lanes, shared, scratch);
    }
}

/* The largest magnitude of a real or imaginary part in each column of a lower triangle. A NaN counts
   as infinite. A work-group has one column. */
kernel GROUP_OF(GROUP) void largest_of_columns(int n, MATRIX(const element, a), MATRIX(real, largest))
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
