/* Cuppen's divide and conquer for a symmetric tridiagonal matrix of order n, with Gu and
   Eisenstat's eigenvectors. The matrix is halved down to single rows, and each launch serves all
   the nodes of one level of that tree. A node has the rows from `begin` to `end` of every array. It
   merges its halves by solving the eigenproblem of D + rho z z', where D holds their eigenvalues.

   PRODUCT_COLS  columns of a product that one work-item computes */

/* The columns of `reals`. */
enum {
    /* By rising eigenvalue: the first and last rows of the vectors of the nodes last merged. */
    FIRST_ROW,
    LAST_ROW,
    /* By place in the sorted D. */
    VALUE, /* an entry of D, and later an eigenvalue, over 2^EXPONENT */
    Z,
    NORM_BEFORE, /* of z at the earlier places of the same cluster */
    SORTED_FIRST_ROW,
    SORTED_LAST_ROW,
    /* By cluster. Close entries of D form a cluster, which is one pole of the secular equation. */
    POLE,
    WEIGHT, /* the sum of the squares of z */
    ORIGIN, /* of the root after this pole */
    OFFSET,
    CORRECTION, /* turns z into the vector for which the computed roots are exact */
    /* At a node's first row. */
    RHO
};

/* The columns of `integers`. */
enum {
    /* By place in the sorted D. */
    SOURCE,  /* the place before sorting */
    CLUSTER, /* or NO_CLUSTER, where z is negligible */
    /* At a node's first row. */
    CLUSTERS_END,
    EXPONENT
};

#define NO_CLUSTER (-1)

/* A change this small is neglected, once a node is scaled to a size between 1 and 2. */
#define TOLERANCE (2 * EPSILON)

#define LEVEL int n, int level, MATRIX(real, reals), MATRIX(int, integers)
#define REAL_AT(column, row) AT(reals, row, column)
#define INTEGER_AT(column, row) AT(integers, row, column)

/* At the lowest level one half may be empty. */
typedef struct {
    int begin, middle, end;
} node;

node node_numbered(int n, int level, long number)
{
    return (node){number * n >> level, (2 * number + 1) * n >> (level + 1),
                  (number + 1) * n >> level};
}

node node_of_row(int n, int level, int row)
{
    return node_numbered(n, level, (((long)(row + 1) << level) - 1) / n);
}

/* Takes every coupling out of the matrix, which leaves n eigenproblems of order 1. */
kernel GROUP_OF(GROUP) void tear(LEVEL, MATRIX(real, values), MATRIX(const real, couplings))
{
    const int row = get_global_id(0);
    if (row >= n)
        return;
    AT(values, row, 0) -= (row > 0 ? fabs(AT(couplings, row - 1, 0)) : 0) +
                          (row < n - 1 ? fabs(AT(couplings, row, 0)) : 0);
    REAL_AT(FIRST_ROW, row) = REAL_AT(LAST_ROW, row) = 1;
}

/* How many of some rising values are less than `value`, or equal to it `with_ties`. */
int count_below(global const real *values, int count, real value, bool with_ties)
{
    int low = 0, high = count;
    while (low < high) {
        const int probe = (low + high) / 2;
        if (values[probe] < value || (with_ties && values[probe] == value))
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

/* Sets up each node's D, z and rho, scaled and in the order of D. A work-item has one row. */
kernel GROUP_OF(GROUP) void sort_halves(LEVEL, MATRIX(const real, values),
                                        MATRIX(const real, couplings))
{
    const int row = get_global_id(0);
    if (row >= n)
        return;
    const node at = node_of_row(n, level, row);
    global const real *const d = &AT(values, 0, 0);
    const bool is_left = row < at.middle, has_halves = at.begin < at.middle && at.middle < at.end;
    const real coupling = has_halves ? AT(couplings, at.middle - 1, 0) : 0;
    real size = fmax(fmax(fabs(d[at.begin]), fabs(d[at.end - 1])), 2 * fabs(coupling));
    if (has_halves)
        size = fmax(size, fmax(fabs(d[at.middle - 1]), fabs(d[at.middle])));
    const int exponent = size > 0 ? ilogb(size) : 0;
    if (row == at.begin) {
        REAL_AT(RHO, row) = ldexp(2 * fabs(coupling), -exponent);
        INTEGER_AT(EXPONENT, row) = exponent;
    }
    const int place = is_left ? row + count_below(d + at.middle, at.end - at.middle, d[row], false)
                              : row - at.middle + at.begin +
                                    count_below(d + at.begin, at.middle - at.begin, d[row], true);
    const real first = REAL_AT(FIRST_ROW, row), last = REAL_AT(LAST_ROW, row);
    INTEGER_AT(SOURCE, place) = row;
    REAL_AT(VALUE, place) = ldexp(d[row], -exponent);
    REAL_AT(Z, place) = (is_left ? last : coupling < 0 ? -first : first) * sqrt((real)0.5f);
    REAL_AT(SORTED_FIRST_ROW, place) = is_left || !has_halves ? first : 0;
    REAL_AT(SORTED_LAST_ROW, place) = !is_left || !has_halves ? last : 0;
}

/* Forms the clusters. A place that joins one is rotated against it, which yields an eigenvalue at
   once; the first place of a cluster stands for its root. A work-group has one node. The scan is
   sequential, so one work-item does it, and the others fetch for it. */
kernel GROUP_OF(GROUP) void deflate(LEVEL)
{
    local real2 fetched[GROUP];
    const node at = node_numbered(n, level, get_group_id(0));
    const int item = get_local_id(0);
    const real rho = REAL_AT(RHO, at.begin);
    int cluster = at.begin - 1;
    real pole = 0, weight = 0, weight_error = 0, norm = 0;
    for (int first = at.begin; first < at.end; first += GROUP) {
        if (first + item < at.end)
            fetched[item] = (real2)(REAL_AT(VALUE, first + item), REAL_AT(Z, first + item));
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int place = first; item == 0 && place < min(first + GROUP, at.end); place++) {
            const real value = fetched[place - first].x, z = fetched[place - first].y;
            if (rho * fabs(z) <= TOLERANCE) {
                INTEGER_AT(CLUSTER, place) = NO_CLUSTER;
                continue;
            }
            /* A cluster can be long, so its weight is a compensated sum. */
            const real gap = value - pole, added = z * z - weight_error, joined = weight + added;
            const bool joins = norm > 0 && fabs(gap * z) * norm <= TOLERANCE * joined;
            REAL_AT(NORM_BEFORE, place) = joins ? norm : 0;
            if (joins) {
                const real shift = gap * (weight / joined);
                REAL_AT(VALUE, place) = pole + shift;
                weight_error = (joined - weight) - added;
                pole = value - shift, weight = joined, norm = sqrt(joined);
            } else {
                cluster++;
                pole = value, weight = z * z, weight_error = 0, norm = fabs(z);
            }
            INTEGER_AT(CLUSTER, place) = cluster;
            REAL_AT(POLE, cluster) = pole;
            REAL_AT(WEIGHT, cluster) = weight;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0)
        INTEGER_AT(CLUSTERS_END, at.begin) = cluster + 1;
}

#define STANDS_FOR_ROOT(place)                                                                     \
    (INTEGER_AT(CLUSTER, place) != NO_CLUSTER && REAL_AT(NORM_BEFORE, place) == 0)
#define ROOT_AFTER(cluster) ((secular_root){REAL_AT(ORIGIN, cluster), REAL_AT(OFFSET, cluster)})

/* In this kernel and the next two, a work-group has one place. */
kernel GROUP_OF(GROUP) void find_roots(LEVEL)
{
    local real4 scratch[GROUP];
    const int place = get_group_id(0), cluster = INTEGER_AT(CLUSTER, place);
    if (!STANDS_FOR_ROOT(place))
        return;
    const int begin = node_of_row(n, level, place).begin;
    const secular_root root = solve_secular(&REAL_AT(POLE, begin), &REAL_AT(WEIGHT, begin),
                                            INTEGER_AT(CLUSTERS_END, begin) - begin,
                                            REAL_AT(RHO, begin), cluster - begin, scratch);
    if (get_local_id(0) == 0) {
        REAL_AT(ORIGIN, cluster) = root.origin;
        REAL_AT(OFFSET, cluster) = root.offset;
        REAL_AT(VALUE, place) = root.origin + root.offset;
    }
}

#define PRODUCT(a, b) ((a) * (b))

GROUP_REDUCTION(group_product, real, PRODUCT, exchange_real)

/* Loewner's formula gives the weight for which the computed roots are exact. Vectors made from it
   are orthogonal however close the roots are. Poles and roots alternate, so no partial product is
   extreme. */
kernel GROUP_OF(GROUP) void correct_weights(LEVEL)
{
    local real scratch[GROUP];
    const int place = get_group_id(0), cluster = INTEGER_AT(CLUSTER, place);
    if (!STANDS_FOR_ROOT(place))
        return;
    const int begin = node_of_row(n, level, place).begin, end = INTEGER_AT(CLUSTERS_END, begin);
    const real pole = REAL_AT(POLE, cluster);
    real product = 1;
    for (int i = begin + get_local_id(0); i < end; i += GROUP)
        product *= pole_minus_root(pole, ROOT_AFTER(i)) /
                   (i == cluster ? -REAL_AT(RHO, begin) : pole - REAL_AT(POLE, i));
    product = group_product(product, scratch);
    if (get_local_id(0) == 0)
        REAL_AT(CORRECTION, cluster) = sqrt(product / REAL_AT(WEIGHT, cluster));
}

/* Entry `i` of the eigenvector that `place` stands for, before it is normalised. */
real vector_entry(MATRIX(real, reals), MATRIX(int, integers), int place, int i)
{
    const int own = INTEGER_AT(CLUSTER, place), cluster = INTEGER_AT(CLUSTER, i);
    if (own == NO_CLUSTER || cluster == NO_CLUSTER)
        return i == place;
    const real norm = REAL_AT(NORM_BEFORE, place);
    if (norm == 0) {
        const secular_root root = ROOT_AFTER(own);
        return REAL_AT(Z, i) * REAL_AT(CORRECTION, cluster) *
               (root.offset / pole_minus_root(REAL_AT(POLE, cluster), root));
    }
    if (cluster != own || i > place)
        return 0;
    return i == place ? -norm : REAL_AT(Z, i) / norm * REAL_AT(Z, place);
}

#define VECTOR_ENTRY(place, i) vector_entry(PASS_MATRIX(reals), PASS_MATRIX(integers), place, i)

/* Stores each node's eigenvalues in rising order, and `count` vectors of its D + rho z z', from
   number `first` on. With the first and last rows kept apart, the values need no vectors. */
kernel GROUP_OF(GROUP) void form_vectors(LEVEL, MATRIX(real, values), MATRIX(real, vectors),
                                         int first, int count)
{
    local real4 scratch[GROUP];
    const int place = get_group_id(0), item = get_local_id(0);
    const node at = node_of_row(n, level, place);
    const real value = REAL_AT(VALUE, place);
    real4 sums = 0;
    for (int i = at.begin + item; i < at.end; i += GROUP) {
        const real entry = VECTOR_ENTRY(place, i), other = REAL_AT(VALUE, i);
        sums += (real4)(entry * entry, entry * REAL_AT(SORTED_FIRST_ROW, i),
                        entry * REAL_AT(SORTED_LAST_ROW, i),
                        other < value || (other == value && i < place));
    }
    sums = group_sum_four(sums, scratch);
    const real scale = 1 / sqrt(sums.x);
    const int rank = sums.w;
    if (item == 0) {
        AT(values, at.begin + rank, 0) = ldexp(value, INTEGER_AT(EXPONENT, at.begin));
        REAL_AT(FIRST_ROW, at.begin + rank) = sums.y * scale;
        REAL_AT(LAST_ROW, at.begin + rank) = sums.z * scale;
    }
    if (rank >= first && rank < first + count)
        for (int i = at.begin + item; i < at.end; i += GROUP)
            AT(vectors, INTEGER_AT(SOURCE, i), rank - first) = VECTOR_ENTRY(place, i) * scale;
}

/* Multiplies the vectors of each node's halves by the first `count` of those from form_vectors. All
   three matrices hold a node's block in its own rows, from column 0 on. */
kernel GROUP_OF(GROUP) void multiply_halves(int n, int level, MATRIX(const real, halves),
                                            MATRIX(const real, vectors), MATRIX(real, product),
                                            int count)
{
    const int row = get_global_id(0), first = get_group_id(1) * PRODUCT_COLS;
    if (row >= n)
        return;
    const node at = node_of_row(n, level, row);
    const int begin = row < at.middle ? at.begin : at.middle;
    const int end = row < at.middle ? at.middle : at.end, cols = min(count, at.end - at.begin);
    real sums[PRODUCT_COLS] = {0};
    for (int i = begin; i < end; i++) {
        const real factor = AT(halves, row, i - begin);
        UNROLL
        for (int col = 0; col < PRODUCT_COLS; col++)
            sums[col] += factor * AT(vectors, i, min(first + col, cols - 1));
    }
    UNROLL
    for (int col = 0; col < PRODUCT_COLS; col++)
        if (first + col < cols)
            AT(product, row, first + col) = sums[col];
}
