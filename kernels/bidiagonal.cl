/* Reduces a panel of rows and columns to bidiagonal form, as LAPACK's labrd does.

   The matrix is A - L R', where A stays as it is and L and R gain a column with each reflector.
   Even reflectors act on a column from the left. Odd ones act on a row, which is the same work on
   the adjoint with L and R exchanged. So one step serves both, in these terms: the reflector runs
   along the `depth`, and its product with the matrix has `outputs`.

   Each work-group owns a strip of the rows and a strip of the columns. Step h + 1 makes reflector
   h, multiplies the group's strip of outputs by it, and so finds that strip of the next `source`,
   the row or column that reflector h + 1 is made from. It also posts the strip's products with
   the source, which lets the next step begin after one meeting. Step 0 only fetches a source.

   `updates` holds the transposes of L and R side by side, and `sources` the last column above the
   last row. */

#define MOST_SHARES 8 /* work-items that add up the posts for one column of L or R */

/* A GPU waits for memory about as long for many loads as for one. So a step starts its short loads
   first, in batches of these sizes, and uses them after the long product. Loops do any rest. */
#if PTX && !(COMPLEX && DOUBLE_PRECISION)
#define LONG_BATCH 16
#define POST_BATCH 17
#define UPDATE_BATCH 6
#define STRIP_BATCH 20
#elif PTX
#define LONG_BATCH 8
#define POST_BATCH 9
#define UPDATE_BATCH 3
#define STRIP_BATCH 8
#else
#define LONG_BATCH 8
#define POST_BATCH 1
#define UPDATE_BATCH 1
#define STRIP_BATCH 1
#endif

/* The rows or the columns of the matrix. */
typedef struct {
    int count, strip;
    int stride; /* in A */
    int place;  /* the first column in `updates`, and the first row in `sources` */
    /* As outputs, a strip is shared so that neighbouring work-items read neighbours in A. */
    int lanes, slot, lane;
} dimension;

dimension rows_of(int rows, int strip)
{
    const int item = get_local_id(0);
    const dimension made = {rows, strip, 1, 0, GROUP / strip, item % strip, item / strip};
    return made;
}

dimension columns_of(int rows, int cols, int strip, int stride)
{
    const int item = get_local_id(0), lanes = GROUP / strip;
    const dimension made = {cols, strip, stride, rows, lanes, item / lanes, item % lanes};
    return made;
}

element conjugate_if(bool condition, element value)
{
    return condition ? conjugate(value) : value;
}

/* A work-item's share of the product of a row, or of a column's adjoint, with the source. */
element long_product(global const element *line, int stride, global const element *source,
                     int begin, int end, int lanes, bool is_column)
{
    element sum = from_real(0);
    for (int i = begin; i < end; i += LONG_BATCH * lanes) {
        element left[LONG_BATCH], right[LONG_BATCH];
        FETCH(left, line, stride, i, end, lanes)
        FETCH(right, source, 1, i, end, lanes)
        EACH_OF (left, k)
            sum += times(conjugate_if(is_column, left[k]), right[k]);
    }
    return sum;
}

/* The sum of `count` elements that are `stride` apart. */
element strided_total(local const element *first, int stride, int count)
{
    element total = from_real(0);
#pragma unroll 4
    for (int i = 0; i < count; i++)
        total += first[i * stride];
    return total;
}

/* Leaves each vector where its source was, with those of rows conjugated as in gebrd. `band` gets
   the diagonal and the superdiagonal in turn, and `tau` has a column for each side. No strip is
   longer than GROUP, and there are at most GROUP reflectors. */
kernel GROUP_OF(GROUP) void reduce_bidiagonal_panel(MATRIX(element, a), int rows, int cols,
                                                    int row_strip, int col_strip,
                                                    MATRIX(real, band), MATRIX(element, tau),
                                                    MATRIX(element, updates),
                                                    MATRIX(element, sources),
                                                    MATRIX(element, posts), STEPS)
{
    local element shares[GROUP], products[GROUP], longs[GROUP], heads[GROUP];
    local element new_update[GROUP], new_source[GROUP];
    const int item = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
    const dimension down = rows_of(rows, row_strip),
                    across = columns_of(rows, cols, col_strip, a_stride);
    for (int step = first_step; step < end_step; step++) {
        const int h = step - 1, line = (step + 1) / 2 - 1, pivot = step / 2;
        const bool is_column = step % 2;
        const dimension depth = is_column ? down : across, outputs = is_column ? across : down;
        global element *const source = &AT(sources, depth.place, 0);
        const int lanes = outputs.lanes, slot = outputs.slot, lane = outputs.lane;
        const int first = group * outputs.strip;
        const int length = min(outputs.strip, outputs.count - first);
        const bool has_place = slot < outputs.strip && lane < lanes;
        const bool is_live = has_place && slot < length && first + slot > line;
        /* The posts are the source's products with h columns of L or R, and its sum of squares. */
        const int post_count = max(step, 1), share = item / post_count;
        const int share_count = min(GROUP / post_count, MOST_SHARES);
        const int post_end = h >= 0 && share < share_count ? groups : 0;
        const int update_end = is_live ? h : 0, strip_end = item < h ? length : 0;
        /* The last work-items store the vector while the first ones are busy. */
        const int index = group * depth.strip + GROUP - 1 - item;
        const bool stores = h >= 0 && GROUP - 1 - item < depth.strip && index < depth.count;
        global const element *const elements = &AT(a, (first + slot) * outputs.stride, 0);
        global const element *const post = &AT(posts, item % post_count, (step + 1) % 2 * groups);
        global const element *const own_row = &AT(updates, 0, outputs.place + first + slot);
        global const element *const pivot_row = &AT(updates, 0, depth.place + pivot);
        global const element *const own_column = &AT(updates, item, outputs.place + first);
        MEET_BEFORE(step);

        element posted[POST_BATCH], own[UPDATE_BATCH], pivots[UPDATE_BATCH], strip[STRIP_BATCH];
        FETCH(posted, post, posts_stride, share, post_end, share_count)
        FETCH(own, own_row, 1, lane, update_end, lanes)
        FETCH(pivots, pivot_row, 1, lane, update_end, lanes)
        FETCH(strip, own_column, updates_stride, 0, strip_end, 1)
        const element alpha = h >= 0 ? source[pivot] : from_real(0);
        const element unscaled = stores ? source[index] : from_real(0);
        element head = is_live && lane == 0 ? elements[pivot * depth.stride] : from_real(0);
        element product = long_product(elements, depth.stride, source, pivot + 1 + lane,
                                       is_live && h >= 0 ? depth.count : 0, lanes, is_column);
        element sum = batched_total(post, posts_stride, share + POST_BATCH * share_count, post_end,
                                    share_count);
        EACH_OF (posted, k)
            sum += posted[k];
        shares[item] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < post_count)
            products[item] = strided_total(shares + item, post_count, share_count);
        barrier(CLK_LOCAL_MEM_FENCE);

        const reflector made = make_reflector(alpha, real_part(products[post_count - 1]));
        head = conjugate_if(is_column, head);
        EACH_OF (own, k) {
            product -= times(own[k], products[min(lane + k * lanes, post_count - 1)]);
            head -= times(own[k], conjugate(pivots[k]));
        }
        for (int q = lane + UPDATE_BATCH * lanes; q < update_end; q += lanes) {
            product -= times(own_row[q], products[q]);
            head -= times(own_row[q], conjugate(pivot_row[q]));
        }
        if (has_place) {
            longs[lane * outputs.strip + slot] = product;
            heads[lane * outputs.strip + slot] = head;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        element update = from_real(0), next = from_real(0);
        if (item < length) {
            head = strided_total(heads + item, outputs.strip, lanes);
            product = strided_total(longs + item, outputs.strip, lanes);
            update = times(made.tau, head + times(made.scale, product));
            next = head - update;
            AT(sources, outputs.place + first + item, 0) = next;
            if (h >= 0)
                AT(updates, h, outputs.place + first + item) = update;
        }
        new_update[item] = update;
        new_source[item] = first + item > line + 1 ? next : from_real(0);
        if (stores) {
            const element entry = index > pivot    ? times(unscaled, made.scale)
                                  : index == pivot ? from_real(1)
                                                   : from_real(0);
            AT(updates, h, depth.place + index) = entry;
            if (index > pivot)
                AT(a, index * depth.stride + line * outputs.stride, 0) =
                    conjugate_if(!is_column, entry);
            if (index == pivot) {
                AT(band, h, 0) = made.beta;
                AT(tau, line, h % 2) = made.tau;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (item <= step) {
            local const element *const fresh = item == h ? new_update : new_source;
            sum = from_real(0);
            EACH_OF (strip, k)
                sum += times(conjugate(item < h ? strip[k] : fresh[k]), new_source[k]);
#pragma unroll 4
            for (int i = STRIP_BATCH; i < length; i++)
                sum += times(conjugate(item < h ? own_column[i * updates_stride] : fresh[i]),
                             new_source[i]);
            AT(posts, item, step % 2 * groups + group) = sum;
        }
    }
}
