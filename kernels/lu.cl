/* The panel of an LU factorisation with partial pivoting, and row interchanges. Pivots are row
   numbers of the whole matrix, counted from 0. */

/* A row that could be the next pivot. */
typedef struct {
    real size;
    int place, group;
} candidate;

/* LAPACK's measure for pivoting. NaN counts as Inf, so that all groups agree on the largest. */
real pivot_size(element value)
{
#if COMPLEX
    return fmin(fabs(value.x) + fabs(value.y), (real)INFINITY);
#else
    return fmin(fabs(value), (real)INFINITY);
#endif
}

candidate better(candidate a, candidate b)
{
    const bool b_wins = (b.size > a.size) | ((b.size == a.size) & (b.place < a.place));
    a.size = b_wins ? b.size : a.size;
    a.place = b_wins ? b.place : a.place;
    a.group = b_wins ? b.group : a.group;
    return a;
}

#if PTX
candidate exchange_candidate(candidate value, int mask)
{
    value.size = exchange_real(value.size, mask);
    value.place = exchange_int(value.place, mask);
    value.group = exchange_int(value.group, mask);
    return value;
}
#endif

GROUP_REDUCTION(group_best, candidate, better, exchange_candidate)
POSTS_OF(candidate, candidate)

/* The posts hold every group's candidate, and then every group's row, twice over. */
#define CANDIDATE_WORDS 4
#define ROW_WORDS (PANEL * WORDS_OF(element))

global volatile ulong *candidate_post(global volatile ulong *posts, int column, int group)
{
    return posts + (column % 2 * get_num_groups(0) + group) * CANDIDATE_WORDS;
}

global volatile ulong *row_post(global volatile ulong *posts, int column, int group)
{
    return posts + 2 * get_num_groups(0) * CANDIDATE_WORDS +
           (column % 2 * get_num_groups(0) + group) * ROW_WORDS;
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
    local element pivot_row[PANEL];
    const int item = get_local_id(0), own = get_global_id(0), groups = get_num_groups(0);
    const candidate nobody = {-1, INT_MAX, 0};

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
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        candidate pivot = nobody;
        for (int group = item; group < groups && step > 0; group += GROUP)
            pivot = better(pivot, await_candidate(candidate_post(posts, done, group), top + step,
                                                  PASS_MATRIX(status)));
        pivot = group_best(pivot, scratch);
        if (step > 0 && item < PANEL) {
            const element value = await_element(
                row_post(posts, done, clamp(pivot.group, 0, groups - 1)) + item * WORDS_OF(element),
                top + step, PASS_MATRIX(status));
            /* The multipliers of earlier columns have been rotated to the end. */
            pivot_row[item] = item < PANEL - done ? value : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (step > 0) {
            const int taken = clamp(pivot.place, done, rows - 1);
            place = place == taken ? done : place == done ? taken : place;
            if (own == 0) {
                AT(pivots, done, 0) = top + taken;
                if (!(pivot.size >= LEAST_PIVOT && pivot.size < INFINITY))
                    DECLINE_JOB();
            }
            const element quotient = divided(row[0], pivot_row[0]);
            const element multiplier = place > done ? quotient : 0;
            const element finished = place > done ? quotient : row[0];
            UNROLL
            for (int c = 1; c < PANEL; c++)
                row[c - 1] = row[c] - times(multiplier, pivot_row[c]);
            row[PANEL - 1] = finished;
        }

        candidate best = {place >= step && own < rows ? pivot_size(row[0]) : -1, place,
                          get_group_id(0)};
        best = group_best(best, scratch);
        if (step < width && best.place == place) {
            post_candidate(candidate_post(posts, step, best.group), best, top + step + 1);
            global volatile ulong *const post = row_post(posts, step, best.group);
            UNROLL
            for (int c = 0; c < PANEL; c++)
                post_element(post + c * WORDS_OF(element), row[c], top + step + 1);
        }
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
            upper[c] -= times(triangle[k][i], solved[k % 2][slot + c]);
    }
    UNROLL
    for (int c = 0; c < ITEM_COLS; c++) {
        if (own.has_upper && first_col + c < others)
            AT(a, own.upper, cols[c]) = upper[c];
        if (own.has_lower && first_col + c < others)
            AT(a, own.lower, cols[c]) = lower[c];
    }
}
