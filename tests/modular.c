/* Usage: modular fp64|no-fp64
   The modular family against exact arithmetic. Runs with the device forced, under a profile whose
   launch_depth is 64. Without FP64, a rescue shows that a product has failed the check. */
#include "support/case.h"
#include "support/counters.h"
#include "support/tap.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Holds the product of two doubles exactly. */
#if LDBL_MANT_DIG >= 113
typedef long double quad;
#else
typedef __float128 quad;
#endif

enum { LAUNCH_DEPTH = 64 };

static uint64_t state = 1;

/* An entry of A, or of B's transpose. */
typedef double formula(int row, int k);

static double uniform(int row, int k)
{
    (void)row, (void)k;
    return ((double)(next_random(&state) >> 11) + 0.5) * 0x1p-53 / 3;
}

static double normal(int row, int k)
{
    const double radius = sqrt(-2 * log(3 * uniform(row, k)));
    return radius * cos(6 * M_PI * uniform(row, k));
}

static double lognormal(int row, int k)
{
    return exp(normal(row, k));
}

static double graded_rows(int row, int k)
{
    return ldexp(normal(row, k), row % 40 * 20 - 400);
}

/* Times itself, the two halves of each sum cancel but for a rounding error or two. */
static double cancelling(int row, int k)
{
    return sin(row + 7 * (k - k % 2)) * (k % 2 && row % 2 ? -1 - DBL_EPSILON : 1);
}

static double lower_triangle(int row, int k)
{
    return k <= row + 8 ? normal(row, k) : 0;
}

static double diagonal(int row, int k)
{
    return row == k ? normal(row, k) : 0;
}

static double sparse(int row, int k)
{
    return uniform(row, k) < 0.02 ? normal(row, k) : 0;
}

/* The range within a row is 2^spread. In `falling`, large entries meet the small ones of `rising`.
 */
static int spread;

static double rising(int row, int k)
{
    return ldexp(normal(row, k), k % 2 * spread);
}

static double falling(int row, int k)
{
    return ldexp(normal(row, k), -(k % 2) * spread);
}

/* Times `first_two`, only the small entries of a row count, and two terms leave little room for
 * error. */
static double small_at_first(int row, int k)
{
    return ldexp(1 + uniform(row, k), k < 2 ? -spread : 0);
}

static double first_two(int row, int k)
{
    return k < 2 ? 1 + uniform(row, k) : 0;
}

static double outlier_in_one_cell(int row, int k)
{
    return ldexp(normal(row, k), row == 129 && k == 0 ? 70 : 0);
}

static double first_is_zero(int row, int k)
{
    return k == 0 ? 0 : normal(row, k);
}

static double subnormal(int row, int k)
{
    return ldexp(normal(row, k), -1040);
}

static double wide_integer(int row, int k)
{
    return trunc(ldexp(normal(row, k), 40));
}

/* Products of these reach from below the subnormals to above them. */
static double tiny_wide_integer(int row, int k)
{
    return ldexp(wide_integer(row, k), row / 2 - 590);
}

typedef struct {
    int m, n, k;
    double *a, *b, *c;
    bool was_rescued;
} product;

static double *filled(formula *value_at, int rows, int depth)
{
    double *const values = malloc(sizeof *values * (size_t)rows * (size_t)depth);
    require(values != NULL, "memory for a matrix");
    for (int i = 0; i < rows * depth; i++)
        values[i] = value_at(i % rows, i / rows);
    return values;
}

static product multiplied(formula *left, formula *right, int m, int n, int k)
{
    product made = {m, n, k, filled(left, m, k), filled(right, n, k), filled(uniform, m, n), false};
    const call_counts before = count_calls();
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, m, n, k, 1, made.a, m, made.b, n, 0,
                made.c, m);
    made.was_rescued = count_calls().rescued > before.rescued;
    require(made.was_rescued || device_ran_since(before), "a device");
    return made;
}

static void release(product *done)
{
    free(done->a);
    free(done->b);
    free(done->c);
}

static quad term(const product *done, int entry, int k)
{
    return (quad)done->a[entry % done->m + k * done->m] * done->b[entry / done->m + k * done->n];
}

/* Looks at every seventh entry. Only a term that underflows may cost more than the bound. */
static bool is_within_bound(const product *done)
{
    for (int entry = 0; entry < done->m * done->n; entry += 7) {
        quad error = done->c[entry], magnitudes = 0;
        int terms = 0;
        for (int k = 0; k < done->k; k++) {
            const quad next = term(done, entry, k);
            error -= next;
            magnitudes += next < 0 ? -next : next;
            terms += next != 0;
        }
        const quad bound = terms * (magnitudes * 0x1.00001p-53 + (quad)DBL_TRUE_MIN / 2);
        if (!(error <= bound && -error <= bound))
            return complain("entry %d is off by %g times the bound", entry,
                            (double)(error / bound));
    }
    return true;
}

static bool is_accurate(formula *left, formula *right, int order, int k, bool must_pass_check)
{
    product done = multiplied(left, right, order, order + 3, k);
    const bool is_right = is_within_bound(&done) && (!must_pass_check || !done.was_rescued ||
                                                     complain("it failed the check"));
    release(&done);
    return is_right;
}

/* Somewhere on the way the check begins to fail, and the bound must hold on both sides of that. */
static bool every_spread_is_accurate(bool has_fp64)
{
    bool is_right = true;
    for (spread = 0; is_right && spread < 64; spread += spread < 8 ? 1 : 16)
        is_right = is_accurate(rising, falling, 40, 32, has_fp64 || spread < 3) &&
                   is_accurate(small_at_first, first_two, 40, 64, has_fp64);
    return is_right;
}

/* No floating-point kernel would round the sum over each launch only once. */
static bool is_rounded_once(formula *values)
{
    product done = multiplied(values, values, 60, 60, 2 * LAUNCH_DEPTH);
    bool is_right = !done.was_rescued;
    for (int entry = 0; is_right && entry < done.m * done.n; entry++) {
        quad sums[2] = {0, 0};
        for (int k = 0; k < done.k; k++)
            sums[k / LAUNCH_DEPTH] += term(&done, entry, k);
        is_right = done.c[entry] == (double)sums[0] + (double)sums[1] ||
                   complain("entry %d is %a", entry, done.c[entry]);
    }
    release(&done);
    return is_right;
}

int main(int argc, char **argv)
{
    const bool has_fp64 = argc > 1 && strcmp(argv[1], "fp64") == 0;
    tap_result(is_accurate(uniform, uniform, 130, 128, true) &&
                   is_accurate(normal, normal, 130, 128, true) &&
                   is_accurate(lognormal, lognormal, 130, 128, true),
               "uniform, normal and lognormal data pass the check");
    tap_result(is_accurate(graded_rows, graded_rows, 50, 128, true),
               "rows have scales of their own");
    tap_result(is_accurate(cancelling, cancelling, 50, 128, true), "cancellation");
    tap_result(is_accurate(lower_triangle, normal, 50, 64, true),
               "a triangle passes but for its tip");
    tap_result(is_accurate(normal, normal, 9, 128 * LAUNCH_DEPTH, true), "a long k");
    tap_result(is_accurate(normal, diagonal, 70, 70, has_fp64) &&
                   is_accurate(sparse, sparse, 70, 128, has_fp64),
               "sums of few terms");
    tap_result(every_spread_is_accurate(has_fp64), "wide ranges within a row");
    tap_result(is_accurate(outlier_in_one_cell, first_is_zero, 140, 128, has_fp64),
               "one cell fails among others that pass");
    tap_result(is_accurate(subnormal, lognormal, 50, 128, has_fp64) &&
                   is_accurate(subnormal, graded_rows, 50, 128, has_fp64),
               "subnormal factors");
    tap_result(is_rounded_once(wide_integer), "exact sums are correctly rounded");
    if (has_fp64)
        tap_result(is_rounded_once(tiny_wide_integer), "also to subnormals");
    return tap_finish();
}
