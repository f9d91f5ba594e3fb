/* Reduces a panel of rows and columns to bidiagonal form, as LAPACK's labrd does.

   The matrix is A - L R', where A stays as it is and L and R gain a column with each reflector.
   Even reflectors act on a column from the left. Odd ones act on a row, which is the same work on
   the adjoint with L and R exchanged. So one step serves both, in these terms: the reflector runs
   along the `depth`, and its product with the matrix has `outputs`.

   Each work-group owns a strip of the rows and a strip of the columns. Step h + 1 makes reflector
   h, multiplies the group's strip of outputs by it, and so finds that strip of the next `source`,
   the row or column that reflector h + 1 is made from. It also posts the strip's products with
   the source, which lets the next step begin after one meeting. Step 0 only fetches a source.

   `updates` holds L above R, and `sources` the last column above the last row. */

#define MOST_SHARES 8 /* work-items that add up the posts for one column of L or R */
#define BATCH 16      /* loads that a work-item has in flight */

/* The rows or the columns of the matrix. */
typedef struct {
    int count, strip;
    int stride; /* in A */
    int place;  /* the first row in `updates` and `sources` */
} dimension;

element conjugate_if(bool condition, element value)
{
    return condition ? conjugate(value) : value;
}

/* A work-item's share of the product of a row, or of a column's adjoint, with the source. */
element long_product(global const element *line, int stride, global const element *source,
                     int begin, int end, int lanes, bool is_column)
{
    element sum = from_real(0);
    for (int i = begin; i < end; i += BATCH * lanes) {
        element left[BATCH], right[BATCH];
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            const int at = i + k * lanes;
            left[k] = at < end ? line[at * stride] : from_real(0);
            right[k] = at < end ? source[at] : from_real(0);
        }
        UNROLL
        for (int k = 0; k < BATCH; k++)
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

/* Adds up what all groups posted for reflector h: the source's products with the h columns of L or
   R, and then its own sum of squares. The result is valid after a barrier. */
void gather_products(MATRIX(element, posts), int h, local element *shares, local element *products)
{
    const int item = get_local_id(0), groups = get_num_groups(0), count = max(h + 1, 1);
    const int share_count = min(GROUP / count, MOST_SHARES), share = item / count;
    element sum = from_real(0);
    if (h >= 0 && share < share_count) {
#pragma unroll 16
        for (int group = share; group < groups; group += share_count)
            sum += AT(posts, item % count, h % 2 * groups + group);
    }
    shares[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < count)
        products[item] = strided_total(shares + item, count, share_count);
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
    const dimension down = {rows, row_strip, 1, 0}, across = {cols, col_strip, a_stride, rows};
    for (int step = first_step; step < end_step; step++) {
        MEET_BEFORE(step);
        const int h = step - 1, line = (step + 1) / 2 - 1, pivot = step / 2;
        const bool is_column = step % 2;
        const dimension depth = is_column ? down : across, outputs = is_column ? across : down;
        global element *const source = &AT(sources, depth.place, 0);
        const element alpha = h >= 0 ? source[pivot] : from_real(0);
        gather_products(PASS_MATRIX(posts), h, shares, products);

        /* Neighbouring work-items read neighbouring elements of A. */
        const int lanes = GROUP / outputs.strip, first = group * outputs.strip;
        const int slot = is_column ? item / lanes : item % outputs.strip;
        const int lane = is_column ? item % lanes : item / outputs.strip;
        const int output = first + slot;
        const bool has_place = slot < outputs.strip && lane < lanes;
        const bool is_live = has_place && output > line && output < outputs.count;
        element product = from_real(0), head = from_real(0);
        if (is_live) {
            global const element *const elements = &AT(a, output * outputs.stride, 0);
            if (lane == 0)
                head = conjugate_if(is_column, elements[pivot * depth.stride]);
            if (h >= 0)
                product = long_product(elements, depth.stride, source, pivot + 1 + lane,
                                       depth.count, lanes, is_column);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int q = is_live ? lane : h; q < h; q += lanes) {
            const element update = AT(updates, outputs.place + output, q);
            product -= times(update, products[q]);
            head -= times(update, conjugate(AT(updates, depth.place + pivot, q)));
        }
        const reflector made = make_reflector(alpha, real_part(products[max(h, 0)]));
        if (has_place) {
            longs[lane * outputs.strip + slot] = product;
            heads[lane * outputs.strip + slot] = head;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (item < outputs.strip) {
            head = strided_total(heads + item, outputs.strip, lanes);
            product = strided_total(longs + item, outputs.strip, lanes);
            const element update = times(made.tau, head + times(made.scale, product));
            if (first + item < outputs.count) {
                AT(sources, outputs.place + first + item, 0) = head - update;
                if (h >= 0)
                    AT(updates, outputs.place + first + item, h) = update;
            }
            new_update[item] = update;
            new_source[item] = head - update;
        }
        /* The last work-items store the vector while the first ones are busy above. */
        const int index = group * depth.strip + GROUP - 1 - item;
        if (h >= 0 && GROUP - 1 - item < depth.strip && index < depth.count) {
            const element entry =
                index > pivot ? times(source[index], made.scale) : from_real(index == pivot);
            AT(updates, depth.place + index, h) = entry;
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
            const int end = min(outputs.strip, outputs.count - first);
            element sum = from_real(0);
#pragma unroll 4
            for (int i = max(line + 2 - first, 0); i < end; i++) {
                const element factor = item < h    ? AT(updates, outputs.place + first + i, item)
                                       : item == h ? new_update[i]
                                                   : new_source[i];
                sum += times(conjugate(factor), new_source[i]);
            }
            AT(posts, item, step % 2 * groups + group) = sum;
        }
    }
}
