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
   first, in batches of these sizes, and uses them after the long product. Loops do any rest. The
   speed on NVIDIA's cards varies severalfold with the sizes, so measure any change. */
#if PTX && !(COMPLEX && DOUBLE_PRECISION)
#define LONG_BATCH 16
#define POST_BATCH 17
#define UPDATE_BATCH 6
#define STRIP_BATCH 20
#elif PTX
#define LONG_BATCH 16
#define POST_BATCH 9
#define UPDATE_BATCH 3
#define STRIP_BATCH 4
#else
#define LONG_BATCH 4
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
    /* Whole batches need no bounds, which lets the compiler keep more loads in flight. */
    for (; begin + (LONG_BATCH - 1) * lanes < end; begin += LONG_BATCH * lanes) {
        element left[LONG_BATCH], right[LONG_BATCH];
        EACH_OF (left, k) {
            left[k] = line[(begin + k * lanes) * stride];
            right[k] = source[begin + k * lanes];
        }
        EACH_OF (left, k)
            sum += times(conjugate_if(is_column, left[k]), right[k]);
    }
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

/* One step, as a work-item sees it. */
typedef struct {
    int h;
    int line, pivot; /* the source's number among the rows or columns, and its first element's */
    bool is_column;
    dimension depth, outputs;
    int first, length; /* of the group's strip of outputs */
    bool has_slot;
    bool is_live; /* whether its output is still to be reduced */
    int index;    /* the element of the vector that it stores, or -1 */
} step_plan;

step_plan plan_step(int step, dimension down, dimension across)
{
    step_plan plan;
    plan.h = step - 1;
    plan.line = (step + 1) / 2 - 1;
    plan.pivot = step / 2;
    plan.is_column = step % 2;
    plan.depth = plan.is_column ? down : across;
    plan.outputs = plan.is_column ? across : down;
    const int group = get_group_id(0), slot = plan.outputs.slot;
    plan.first = group * plan.outputs.strip;
    plan.length = min(plan.outputs.strip, plan.outputs.count - plan.first);
    plan.has_slot = slot < plan.outputs.strip && plan.outputs.lane < plan.outputs.lanes;
    plan.is_live = plan.has_slot && slot < plan.length && plan.first + slot > plan.line;
    /* The last work-items store the vector while the first ones are busy. */
    const int from_end = GROUP - 1 - get_local_id(0), index = group * plan.depth.strip + from_end;
    plan.index = step > 0 && from_end < plan.depth.strip && index < plan.depth.count ? index : -1;
    return plan;
}

void store_vector(step_plan plan, reflector made, element unscaled, MATRIX(element, a),
                  MATRIX(real, band), MATRIX(element, tau), MATRIX(element, updates))
{
    element entry = from_real(0);
    if (plan.index > plan.pivot) {
        entry = times(unscaled, made.scale);
        AT(a, plan.index * plan.depth.stride + plan.line * plan.outputs.stride, 0) =
            conjugate_if(!plan.is_column, entry);
    } else if (plan.index == plan.pivot) {
        entry = from_real(1);
        AT(band, plan.h, 0) = made.beta;
        AT(tau, plan.line, plan.h % 2) = made.tau;
    }
    if (plan.index >= 0)
        AT(updates, plan.h, plan.depth.place + plan.index) = entry;
}

/* The product of the next source's strip with that of one column of L or R, or with itself. An old
   column is in `column`, with its first elements in `batch`. Otherwise it is `fresh`. */
element strip_product(bool is_old, const element batch[STRIP_BATCH], global const element *column,
                      int stride, local const element *fresh, local const element *source,
                      int length)
{
    element sum = from_real(0);
    UNROLL
    for (int i = 0; i < STRIP_BATCH; i++)
        sum += times(conjugate(is_old ? batch[i] : fresh[i]), source[i]);
#pragma unroll 4
    for (int i = STRIP_BATCH; i < length; i++)
        sum += times(conjugate(is_old ? column[i * stride] : fresh[i]), source[i]);
    return sum;
}

/* A work-item's shares of an output's product with the source, and of its element at the pivot. */
typedef struct {
    element product, head;
} output_share;

/* Also adds up the posts into `products`: the source's products with h columns of L or R, and then
   its sum of squares. All work-items call this. */
output_share multiply(step_plan plan, global const element *source, MATRIX(element, a),
                      MATRIX(element, updates), MATRIX(element, posts), local element *shares,
                      local element *products)
{
    const int item = get_local_id(0), groups = get_num_groups(0), h = plan.h;
    const int lanes = plan.outputs.lanes, lane = plan.outputs.lane;
    const int output = plan.first + plan.outputs.slot, update_end = plan.is_live ? h : 0;
    const int post_count = max(h + 1, 1), share = item / post_count;
    const int share_count = min(GROUP / post_count, MOST_SHARES);
    const int post_end = h >= 0 && share < share_count ? groups : 0;
    global const element *const elements = &AT(a, output * plan.outputs.stride, 0);
    global const element *const post = &AT(posts, item % post_count, (h + 2) % 2 * groups);
    global const element *const own_row = &AT(updates, 0, plan.outputs.place + output);
    global const element *const pivot_row = &AT(updates, 0, plan.depth.place + plan.pivot);

    element posted[POST_BATCH], own[UPDATE_BATCH], pivots[UPDATE_BATCH];
    FETCH(posted, post, posts_stride, share, post_end, share_count)
    FETCH(own, own_row, 1, lane, update_end, lanes)
    FETCH(pivots, pivot_row, 1, lane, update_end, lanes)
    element head =
        plan.is_live && lane == 0 ? elements[plan.pivot * plan.depth.stride] : from_real(0);
    element product =
        long_product(elements, plan.depth.stride, source, plan.pivot + 1 + lane,
                     plan.is_live && h >= 0 ? plan.depth.count : 0, lanes, plan.is_column);
    element sum =
        batched_total(post, posts_stride, share + POST_BATCH * share_count, post_end, share_count);
    EACH_OF (posted, k)
        sum += posted[k];
    shares[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < post_count)
        products[item] = strided_total(shares + item, post_count, share_count);
    barrier(CLK_LOCAL_MEM_FENCE);

    head = conjugate_if(plan.is_column, head);
    EACH_OF (own, k) {
        product -= times(own[k], products[min(lane + k * lanes, post_count - 1)]);
        head -= times(own[k], conjugate(pivots[k]));
    }
    for (int q = lane + UPDATE_BATCH * lanes; q < update_end; q += lanes) {
        product -= times(own_row[q], products[q]);
        head -= times(own_row[q], conjugate(pivot_row[q]));
    }
    const output_share mine = {product, head};
    return mine;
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
        const step_plan plan = plan_step(step, down, across);
        const int h = plan.h, strip = plan.outputs.strip, place = plan.outputs.place + plan.first;
        global const element *const source = &AT(sources, plan.depth.place, 0);
        global const element *const own_column = &AT(updates, item, place);
        MEET_BEFORE(step);
        element own_strip[STRIP_BATCH];
        FETCH(own_strip, own_column, updates_stride, 0, item < h ? plan.length : 0, 1)
        const element alpha = h >= 0 ? source[plan.pivot] : from_real(0);
        const element unscaled = plan.index >= 0 ? source[plan.index] : from_real(0);
        const output_share mine = multiply(plan, source, PASS_MATRIX(a), PASS_MATRIX(updates),
                                           PASS_MATRIX(posts), shares, products);
        const reflector made = make_reflector(alpha, real_part(products[max(h, 0)]));
        if (plan.has_slot) {
            longs[plan.outputs.lane * strip + plan.outputs.slot] = mine.product;
            heads[plan.outputs.lane * strip + plan.outputs.slot] = mine.head;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        element update = from_real(0), next = from_real(0);
        if (item < plan.length) {
            const element head = strided_total(heads + item, strip, plan.outputs.lanes);
            const element product = strided_total(longs + item, strip, plan.outputs.lanes);
            update = times(made.tau, head + times(made.scale, product));
            next = head - update;
            AT(sources, place + item, 0) = next;
            if (h >= 0)
                AT(updates, h, place + item) = update;
        }
        new_update[item] = update;
        new_source[item] = plan.first + item > plan.line + 1 ? next : from_real(0);
        store_vector(plan, made, unscaled, PASS_MATRIX(a), PASS_MATRIX(band), PASS_MATRIX(tau),
                     PASS_MATRIX(updates));
        barrier(CLK_LOCAL_MEM_FENCE);

        if (item <= step)
            AT(posts, item, step % 2 * groups + group) =
                strip_product(item < h, own_strip, own_column, updates_stride,
                              item == h ? new_update : new_source, new_source, plan.length);
    }
}
