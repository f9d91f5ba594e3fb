/* One root of the secular equation  1 / rho + sum of weight(i) / (pole(i) - x) = 0,  found by a
   whole work-group. The poles rise, rho and the weights are positive, and the weights add up to at
   most about 1. So a root lies after each pole: before the next one, or within rho of the last. */

#if DOUBLE_PRECISION
#define EPSILON DBL_EPSILON
#else
#define EPSILON FLT_EPSILON
#endif

/* Most roots take about five turns. From PATIENT_TURNS on, every other turn bisects, which narrows
   any bracket to its last digit before MOST_ROOT_TURNS. */
#define PATIENT_TURNS 30
#define MOST_ROOT_TURNS 200

typedef JOIN(REAL, 4) real4;

#define exchange_four(value, mask)                                                                 \
    ((real4)(exchange_real((value).x, mask), exchange_real((value).y, mask),                       \
             exchange_real((value).z, mask), exchange_real((value).w, mask)))

GROUP_REDUCTION(group_sum_four, real4, PLUS, exchange_four)

/* A root is kept as its offset from the nearer pole, so that its distance from any pole can be had
   to full relative accuracy. */
typedef struct {
    real origin, offset;
} secular_root;

real pole_minus_root(real pole, secular_root root)
{
    return (pole - root.origin) - root.offset;
}

/* The root between 0 and `gap` of  constant - near / t + far / (gap - t). */
real root_of_two_poles(real constant_term, real near, real far, real gap)
{
    const real scaled = constant_term * gap, sum = scaled + near + far, rest = scaled - near + far;
    const real radical = sqrt(rest * rest + 4 * near * far);
    return sum > 0 ? 2 * near * gap / (sum + radical) : (sum - radical) / (2 * constant_term);
}

/* The root after pole number `index`. Each turn replaces the terms on either side by a constant and
   a term at the neighbouring pole that match their value and slope, which is Li's "middle way". */
secular_root solve_secular(global const real *poles, global const real *weights, int count,
                           real rho, int index, local real4 *scratch)
{
    const bool is_last = index == count - 1;
    const real gap = is_last ? 4 * rho : poles[index + 1] - poles[index];
    secular_root root = {poles[index], gap / 2};
    real low = 0, high = gap / 2; /* these bracket the offset's magnitude */
    bool is_done = false;
    for (int turn = 0; turn < MOST_ROOT_TURNS && !is_done; turn++) {
        const real to_left = root.offset > 0 ? -root.offset : -gap - root.offset;
        const real to_right = root.offset > 0 ? gap - root.offset : -root.offset;
        /* The left terms, the right terms, and the slope of each times the distance to its pole. */
        real4 sums = 0;
        for (int i = get_local_id(0); i < count; i += GROUP) {
            const real inverse = 1 / pole_minus_root(poles[i], root), term = weights[i] * inverse;
            const real slope = term * ((i <= index ? to_left : to_right) * inverse);
            sums += i <= index ? (real4)(term, 0, slope, 0) : (real4)(0, term, 0, slope);
        }
        sums = group_sum_four(sums, scratch);

        const real value = 1 / rho + sums.x + sums.y;
        if (turn == 0 && value < 0 && !is_last)
            root = (secular_root){poles[index + 1], -gap / 2};
        const real side = sign(root.offset), distance = fabs(root.offset);
        low = side * value < 0 ? distance : low;
        high = side * value < 0 ? high : distance;
        is_done = fabs(value) <= 8 * EPSILON * (1 / rho - sums.x + sums.y) ||
                  high - low <= 2 * EPSILON * high;

        const real left = sums.z * to_left, right = sums.w * to_right;
        real next = root_of_two_poles(side * (value - sums.z - sums.w), side > 0 ? left : right,
                                      side > 0 ? right : left, gap);
        if (!(low < next && next < high) || (turn >= PATIENT_TURNS && turn % 2))
            next = is_done ? distance : low > 0 ? sqrt(low) * sqrt(high) : high / 256;
        root.offset = side * next;
    }
    return root;
}
