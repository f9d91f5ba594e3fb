/* The panel of an LU factorisation with partial pivoting, and row interchanges. Pivots are row
   numbers of the whole matrix, counted from 0. */

/* A row that could be the next pivot, as three integers that are compared in turn: the bits of its
   element's size, which order as the size does, and its rank among equals. */
typedef struct {
    int high, low, rank;
} candidate;

#define NOBODY ((candidate){-1, 0, INT_MIN})

/* The lowest place ranks highest. A row that has left its own place has done so from the panel's
   top, and so belongs to the first group: one bit tells which group any candidate is in. */
int rank_of(int place)
{
    return ~(2 * place + (place != get_global_id(0)));
}

int place_of(candidate row)
{
    return ~row.rank / 2;
}

int group_of(candidate row)
{
    return ~row.rank % 2 ? 0 : place_of(row) / GROUP;
}

/* LAPACK's measure for pivoting. */
real pivot_size(element value)
{
#if COMPLEX
    return fabs(value.x) + fabs(value.y);
#else
    return fabs(value);
#endif
}

candidate candidate_of(element value, int place)
{
#if DOUBLE_PRECISION
    const long bits = as_long(pivot_size(value));
    return (candidate){(int)(bits >> 32) & INT_MAX, (int)bits ^ INT_MIN, rank_of(place)};
#else
    return (candidate){as_int(pivot_size(value)) & INT_MAX, 0, rank_of(place)};
#endif
}

/* The reciprocal of a larger one could lose digits too. */
bool is_usual_pivot(candidate row)
{
    return row.high >= candidate_of(from_real(LEAST_PIVOT), 0).high &&
           row.high <= candidate_of(from_real(1 / LEAST_PIVOT), 0).high;
}

candidate better(candidate a, candidate b)
{
    const bool b_wins = b.high != a.high ? b.high > a.high
                        : b.low != a.low ? b.low > a.low
                                         : b.rank > a.rank;
    return (candidate){b_wins ? b.high : a.high, b_wins ? b.low : a.low, b_wins ? b.rank : a.rank};
}

#if PTX
candidate warp_best(candidate own)
{
    const int high = warp_max(own.high);
    const int low = DOUBLE_PRECISION ? warp_max(own.high == high ? own.low : INT_MIN) : 0;
    return (candidate){high, low,
                       warp_max(own.high == high && own.low == low ? own.rank : INT_MIN)};
}

/* A barrier must come before `scratch` is used again. */
candidate group_best(candidate own, local candidate *scratch)
{
    const int item = get_local_id(0);
    own = warp_best(own);
    if (item % WARP == 0)
        scratch[item / WARP] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    return warp_best(scratch[item % (GROUP / WARP)]);
}
#else
GROUP_REDUCTION(group_best, candidate, better, none)
#endif

POSTS_OF(candidate, candidate)

/* The posts hold every group's candidate, and then every group's row, twice over. */
#define CANDIDATE_WORDS 4
#define ROW_WORDS (PANEL * WORDS_OF(element))

global volatile ulong *candidate_post(global volatile ulong *posts, int column, int group)
{
    return posts + ((column & 1) * (int)get_num_groups(0) + group) * CANDIDATE_WORDS;
}

global volatile ulong *row_post(global volatile ulong *posts, int column, int group, int c)
{
    return posts + 2 * (int)get_num_groups(0) * CANDIDATE_WORDS +
           ((column & 1) * (int)get_num_groups(0) + group) * ROW_WORDS + c * WORDS_OF(element);
}

/* Factors `rows` x `width` elements that start at row `top` of the whole matrix. Step j eliminates
   column j - 1 and posts each group's candidate for column j, so there are width + 1 steps.

   A work-item keeps one row in registers. Rows change their `place` and move only at the end. Each
   elimination rotates the row by one element, so that the column at hand is always the first, and
   the loop over the steps need not be unrolled. Between launches rows rest in `kept`. */
kernel GROUP_OF(GROUP) void factor_panel(MATRIX(element, a), MATRIX(int, pivots),
                                         MATRIX(element, kept), MATRIX(int, kept_places),
                                         MATRIX(volatile ulong, posts), int rows, int width,
                                         int top, STEPS)
{
    local candidate scratch[GROUP];
    local element pivot_row[PANEL] IN_VECTORS, best_row[PANEL] IN_VECTORS;
    const int item = get_local_id(0), own = get_global_id(0), groups = get_num_groups(0);
    /* The last work-items carry an element of a posted row each, while the first see to candidates.
     */
    const int carried = item - (GROUP - PANEL);

    int place = first_step == 0 || own >= rows ? own : AT(kept_places, own, 0);
    const global element *const source = first_step == 0 ? &AT(a, 0, 0) : &AT(kept, 0, 0);
    const int source_stride = first_step == 0 ? a_stride : kept_stride;
    const int source_width = own >= rows ? 0 : first_step == 0 ? width : PANEL;
    element row[PANEL];
    UNROLL
    for (int c = 0; c < PANEL; c++)
        row[c] = c < source_width ? source[own + c * source_stride] : 0;

    for (int step = first_step; step < end_step; step++) {
        const int done = step - 1;
        candidate pivot = NOBODY;
        for (int group = item; group < groups && step > 0; group += GROUP)
            pivot = better(pivot, await_candidate(candidate_post(posts, done, group), top + step,
                                                  PASS_MATRIX(status)));
        REJOIN_WARP();
        pivot = group_best(pivot, scratch);
        if (step > 0 && carried >= 0)
            pivot_row[carried] =
                await_element(row_post(posts, done, clamp(group_of(pivot), 0, groups - 1), carried),
                              top + step, PASS_MATRIX(status));
        barrier(CLK_LOCAL_MEM_FENCE);

        if (step > 0) {
            const int taken = clamp(place_of(pivot), done, rows - 1);
            place = place == taken ? done : place == done ? taken : place;
            if (own == 0) {
                AT(pivots, done, 0) = top + taken;
                if (!is_usual_pivot(pivot))
                    DECLINE_JOB();
            }
            const element multiplier = place > done ? times(row[0], pivot_row[0]) : 0;
            const element finished = place > done ? multiplier : row[0];
            UNROLL
            for (int c = 1; c < PANEL; c++)
                row[c - 1] = minus_product(row[c], multiplier, pivot_row[c]);
            row[PANEL - 1] = finished;
        }

        const candidate offer = candidate_of(row[0], place);
        const bool is_open = place >= step && own < rows;
        const candidate best = group_best(is_open ? offer : NOBODY, scratch);
        if (step < width && item == 0)
            post_candidate(candidate_post(posts, step, get_group_id(0)), best, top + step + 1);
        if (best.rank == offer.rank) {
            UNROLL
            for (int c = 0; c < PANEL; c++)
                best_row[c] = row[c];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        /* The pivot travels as its reciprocal, and the multipliers of earlier columns as zeros. */
        if (step < width && carried >= 0) {
            const element value = best.high >= 0 && carried < PANEL - step ? best_row[carried] : 0;
            const element reciprocal = divided(from_real(1), carried == 0 ? value : from_real(1));
            post_element(row_post(posts, step, get_group_id(0), carried),
                         carried == 0 ? reciprocal : value, top + step + 1);
        }
        POSTING_BARRIER();
    }

    if (own < rows && end_step <= width) {
        AT(kept_places, own, 0) = place;
        UNROLL
        for (int c = 0; c < PANEL; c++)
            AT(kept, own, c) = row[c];
    } else if (own < rows) {
        UNROLL
        for (int c = 0; c < PANEL; c++)
            if (c >= PANEL - width)
                AT(a, place, c - (PANEL - width)) = row[c];
    }
}

/* In the kernels below, PANEL work-items share a column, and each takes this many columns. */
#define ITEM_COLS 2
#define GROUP_COLS (GROUP / PANEL * ITEM_COLS)

/* The rows that a work-item writes for one panel's interchanges, and the rows that it reads them
   from. Rows of the panel itself are always somebody's `upper`. */
typedef struct {
    int upper, upper_source, lower, lower_source;
    bool has_upper, has_lower;
} moves;

/* Follows two rows back through `count` interchanges, of row top + i with row partners[i]. */
moves trace_moves(const local int *partners, int top, int count, int backward)
{
    const int own = min((int)get_local_id(0) % PANEL, count - 1);
    moves found = {top + own, top + own, partners[own], partners[own]};
    found.has_upper = get_local_id(0) % PANEL < count;
    found.has_lower = found.has_upper && (found.lower < top || found.lower >= top + count);
    for (int turn = 0; turn < count; turn++) {
        const int i = backward ? turn : count - 1 - turn;
        const int one = top + i, other = partners[i];
        const int upper = found.upper_source, lower = found.lower_source;
        found.upper_source = upper == one ? other : upper == other ? one : upper;
        found.lower_source = lower == one ? other : lower == other ? one : lower;
        found.has_lower &= other != found.lower || i >= own;
    }
    return found;
}

/* Applies the `count` interchanges that start at row `top`, in order or `backward`, to `cols`
   columns. If `transposed`, rows and columns trade roles. */
kernel GROUP_OF(GROUP) void interchange(MATRIX(element, a), MATRIX(const int, pivots), int cols,
                                        int top, int count, int backward, int transposed)
{
    local int partners[PANEL];
    const int item = get_local_id(0), panels = (count + PANEL - 1) / PANEL;
    const int first_col = get_group_id(0) * GROUP_COLS + item / PANEL * ITEM_COLS;
    const int row_step = transposed ? a_stride : 1, col_step = transposed ? 1 : a_stride;
    for (int turn = 0; turn < panels; turn++) {
        const int first = (backward ? panels - 1 - turn : turn) * PANEL;
        const int width = min(PANEL, count - first);
        if (item < width)
            partners[item] = AT(pivots, first + item, 0);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const moves own = trace_moves(partners, top + first, width, backward);
        element upper[ITEM_COLS], lower[ITEM_COLS];
        UNROLL
        for (int c = 0; c < ITEM_COLS; c++) {
            const int column = a_first + min(first_col + c, cols - 1) * col_step;
            upper[c] = a[column + own.upper_source * row_step];
            lower[c] = a[column + own.lower_source * row_step];
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        UNROLL
        for (int c = 0; c < ITEM_COLS; c++) {
            const int column = a_first + min(first_col + c, cols - 1) * col_step;
            if (own.has_upper && first_col + c < cols)
                a[column + own.upper * row_step] = upper[c];
            if (own.has_lower && first_col + c < cols)
                a[column + own.lower * row_step] = lower[c];
        }
    }
}

/* For a panel of `width` columns that starts at (`top`, `left`): applies its interchanges to the
   `others` columns of `a` that lie beside it, and solves those on its right with its unit lower
   triangle. */
kernel GROUP_OF(GROUP) void finish_panel(MATRIX(element, a), MATRIX(const int, pivots), int others,
                                         int top, int left, int width)
{
    local int partners[PANEL];
    local element triangle[PANEL][PANEL], solved[2][GROUP_COLS];
    const int item = get_local_id(0), i = item % PANEL, slot = item / PANEL * ITEM_COLS;
    const int first_col = get_group_id(0) * GROUP_COLS + slot;
    if (item < width)
        partners[item] = AT(pivots, item, 0);
    for (int k = item / PANEL; k < width; k += GROUP / PANEL)
        triangle[k][i] = i > k && i < width ? AT(a, top + i, left + k) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const moves own = trace_moves(partners, top, width, false);
    int cols[ITEM_COLS];
    element upper[ITEM_COLS], lower[ITEM_COLS];
    UNROLL
    for (int c = 0; c < ITEM_COLS; c++) {
        const int other = min(first_col + c, others - 1);
        cols[c] = other < left ? other : other + width;
        upper[c] = AT(a, own.upper_source, cols[c]);
        lower[c] = AT(a, own.lower_source, cols[c]);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int k = 0; k < width; k++) {
        UNROLL
        for (int c = 0; c < ITEM_COLS; c++)
            if (i == k)
                solved[k % 2][slot + c] = cols[c] < left ? 0 : upper[c];
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL
        for (int c = 0; c < ITEM_COLS; c++)
            upper[c] = minus_product(upper[c], triangle[k][i], solved[k % 2][slot + c]);
    }
    UNROLL
    for (int c = 0; c < ITEM_COLS; c++) {
        if (own.has_upper && first_col + c < others)
            AT(a, own.upper, cols[c]) = upper[c];
        if (own.has_lower && first_col + c < others)
            AT(a, own.lower, cols[c]) = lower[c];
    }
}
