/* Householder QR of a panel of at most PANEL columns, with one meeting for each column.

   A work-group takes tiles of TILE rows. A work-item keeps PANEL elements of one column of a tile
   in registers, so that no register is indexed by the step. Step j applies reflector j - 1, and
   then posts the products of column j with every column. Those give the next step the column's
   norm, the update of the columns to its right, and the block reflector's entries for those to its
   left. */

#define LANES (GROUP / PANEL) /* work-items that share a column */
#define TILE (LANES * PANEL)

/* Register k holds row i of the tile. */
#define EACH_CARRIED(k, i)                                                                         \
    UNROLL                                                                                         \
    for (int k = 0, i = lane; k < PANEL; k++, i += LANES)

/* `posts` has two halves for alternate steps. Each has the diagonal's row in its first column, and
   a group's products in each of the others. */
#define POST(step, col, index) AT(posts, col, (step) % 2 * (groups + 1) + (index))

/* The sum of what the work-items of a column have left in `sums`. */
element column_total(local const element *sums, int col)
{
    element total = from_real(0);
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        total += sums[lane * PANEL + col];
    return total;
}

/* Leaves a share of the groups' products from step `done` in `sums`, and that step's row in `head`.
 */
void gather_posts(MATRIX(element, posts), int done, int cols, local element *sums,
                  local element *head)
{
    const int item = get_local_id(0), groups = get_num_groups(0), col = item % PANEL;
    if (item >= TILE)
        return;
    element first = from_real(0), sum = from_real(0);
    if (done >= 0 && col < cols) {
        first = POST(done, col, 0);
        sum = batched_total(&POST(done, col, 1), posts_stride, item / PANEL, groups, LANES);
    }
    sums[item] = sum;
    if (item < PANEL)
        head[item] = first;
}

/* The product of the reflector's vector with a column. */
element vector_product(reflector made, local const element *sums, local const element *head,
                       int col)
{
    return head[col] + times(conjugate(made.scale), column_total(sums, col));
}

/* Leaves R and the vectors in `a`, and the panel's block reflector in `v` and `inverse`. It takes
   one step more than there are columns. */
kernel GROUP_OF(GROUP) void factor_qr_panel(MATRIX(element, a), int rows, int cols,
                                            MATRIX(element, tau), MATRIX(element, v),
                                            MATRIX(element, inverse), MATRIX(element, posts), STEPS)
{
    local element sums[TILE], head[PANEL], old_done[TILE], old_next[TILE], vector[TILE], next[TILE];
    const int item = get_local_id(0), group = get_group_id(0), groups = get_num_groups(0);
    const int col = min(item / LANES, PANEL - 1), lane = item % LANES;
    const bool is_active = item / LANES < cols, has_one_tile = rows <= groups * TILE;
    element mine[PANEL];
    for (int step = first_step; step < end_step; step++) {
        MEET_BEFORE(step);
        const int done = step - 1, source = max(done, 0);
        gather_posts(PASS_MATRIX(posts), done, cols, sums, head);
        barrier(CLK_LOCAL_MEM_FENCE);
        const reflector made = make_reflector(head[source], real_part(column_total(sums, source)));
        const element product = vector_product(made, sums, head, col);
        const element next_weight =
            times(conjugate(made.tau), vector_product(made, sums, head, min(step, cols - 1)));
        /* The finished column's registers are cleared below, and so become its vector. */
        const element weight = col > done    ? times(conjugate(made.tau), product)
                               : col == done ? from_real(-1)
                                             : from_real(0);
        if (group == 0 && lane == 0 && is_active && col <= done) {
            AT(inverse, col, done) = col < done ? conjugate(product) : inverse_of_tau(made.tau);
            if (col == done)
                AT(tau, done, 0) = made.tau;
        }
        element sum = from_real(0);
        for (int top = group * TILE; top < rows; top += groups * TILE) {
            if (step == first_step || !has_one_tile)
                EACH_CARRIED (k, i)
                    mine[k] = is_active && top + i < rows ? AT(a, top + i, col) : from_real(0);
            if (is_active && (col == done || col == step))
                EACH_CARRIED (k, i) {
                    (col == done ? old_done : old_next)[i] = mine[k];
                    mine[k] = col == done ? from_real(0) : mine[k];
                }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (item < TILE) {
                const int row = top + item;
                element entry = from_real(0);
                if (done >= 0 && row < rows) {
                    const element old = old_done[item];
                    entry = row > done ? times(old, made.scale)
                                       : from_real(row == done && !is_exactly_zero(made.tau));
                    AT(a, row, done) = row > done    ? entry
                                       : row == done ? from_real(made.beta)
                                                     : old;
                    AT(v, row, done) = entry;
                }
                vector[item] = entry;
                next[item] = row > step && step < cols ? old_next[item] - times(entry, next_weight)
                                                       : from_real(0);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            EACH_CARRIED (k, i) {
                mine[k] -= times(vector[i], weight);
                sum += times(conjugate(next[i]), mine[k]);
            }
            if (top == 0 && is_active)
                EACH_CARRIED (k, i)
                    if (k * LANES < PANEL && i == step)
                        POST(step, col, 0) = mine[k];
            if (is_active && col > done && (step + 1 == end_step || !has_one_tile))
                EACH_CARRIED (k, i)
                    if (top + i < rows)
                        AT(a, top + i, col) = mine[k];
        }
        if (item < TILE)
            sums[lane * PANEL + col] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < cols)
            POST(step, item, group + 1) = column_total(sums, item);
    }
}
