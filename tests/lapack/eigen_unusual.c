/* usage: eigen_unusual PRECISIONS

   The edges of the eigenvalue drivers. Calls that the device must leave to the CPU library give
   that library's own results, bit for bit. */
#include "eigen.h"

#include <math.h>
#include <string.h>

enum { ORDER = 45, ODD = 37 };

/* The reference's own handler would end the program. */
void xerbla_(const char *name, const int *argument, size_t length);
void xerbla_(const char *name, const int *argument, size_t length)
{
    (void)name, (void)argument, (void)length;
}

static const eigen_case drivers[] = {
    {.stem = "syev"},
    {.stem = "syevd"},
    {.stem = "syevr"},
    {.stem = "sygv", .itype = 1},
    {.stem = "sygvd", .itype = 2},
};

/* Each of these returns whether the oddity applies to the driver. */
typedef bool oddity(eigen_call *call);

static bool nan_in_a(eigen_call *call)
{
    storage_set(&call->given_a, ODD, ODD - 3, NAN);
    return true;
}

static bool inf_in_a(eigen_call *call)
{
    storage_set(&call->given_a, ODD, ODD, INFINITY);
    return true;
}

static bool zero_a(eigen_call *call)
{
    storage_scale(&call->given_a, 0);
    return true;
}

static bool tiny_a(eigen_call *call)
{
    storage_scale(&call->given_a, call->a.is_single ? 0x1p-100 : 0x1p-900);
    return true;
}

static bool huge_a(eigen_call *call)
{
    storage_scale(&call->given_a, call->a.is_single ? 0x1p100 : 0x1p900);
    return true;
}

static bool indefinite_b(eigen_call *call)
{
    storage_set(&call->given_b, ODD, ODD - 3, 100);
    return call->test.itype;
}

static bool overflow_in_standard_form(eigen_call *call)
{
    const double large = call->a.is_single ? 0x1p38 : 0x1p450;
    storage_scale(&call->given_a, large);
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j <= i; j++)
            storage_set(&call->given_b, i, j,
                        i != j     ? 0
                        : i == ODD ? 1 / large / large * 0x1p-20
                                   : 1);
    return call->test.itype == 1;
}

static bool short_work(eigen_call *call)
{
    call->lwork_change = -1;
    return true;
}

static bool short_rwork(eigen_call *call)
{
    call->lrwork_change = -1;
    return call->a.is_complex && call->test.stem[4];
}

static bool short_iwork(eigen_call *call)
{
    call->liwork_change = -1;
    return call->test.stem[4];
}

static bool bad_jobz(eigen_call *call)
{
    call->test.jobz = 'X';
    return true;
}

static bool bad_uplo(eigen_call *call)
{
    call->test.uplo = 'X';
    return true;
}

static bool bad_itype(eigen_call *call)
{
    call->test.itype = 4;
    return call->test.stem[2] == 'g';
}

static bool index_past_the_end(eigen_call *call)
{
    call->test.range = 'I', call->test.il = 1, call->test.iu = ORDER + 1;
    return call->test.stem[4] == 'r';
}

static bool empty_interval(eigen_call *call)
{
    call->test.range = 'V', call->test.vl = call->test.vu = 1;
    return call->test.stem[4] == 'r';
}

#define NAMED(function)                                                                            \
    {                                                                                              \
#function, function                                                                        \
    }

static const struct {
    const char *name;
    oddity *spoil;
} oddities[] = {
    NAMED(nan_in_a),
    NAMED(inf_in_a),
    NAMED(zero_a),
    NAMED(tiny_a),
    NAMED(huge_a),
    NAMED(indefinite_b),
    NAMED(overflow_in_standard_form),
    NAMED(short_work),
    NAMED(short_rwork),
    NAMED(short_iwork),
    NAMED(bad_jobz),
    NAMED(bad_uplo),
    NAMED(bad_itype),
    NAMED(index_past_the_end),
    NAMED(empty_interval),
};

/* A forwarded driver calls other routines, and the device takes those that are ordinary. Only if
   there were none must the bits agree. */
static bool is_as_on_cpu(eigen_call *call)
{
    cpu_begin();
    eigen_run(call);
    cpu_end();
    const int info = call->info;
    test_matrix a = matrix_clone(&call->a), w = matrix_clone(&call->w);
    const call_counts before = count_calls();
    eigen_run(call);
    const call_counts after = count_calls();
    bool is_same = after.cpu + after.rescued > before.cpu + before.rescued && call->info == info;
    if (after.device == before.device)
        is_same = is_same && storage_all_same(&a, &call->a) && storage_all_same(&w, &call->w);
    else if (info == 0 && isfinite(matrix_norm(&w)))
        is_same = is_same && matrix_distance(&w, &call->w) <= 1e-4 * matrix_norm(&w);
    storage_free(&a);
    storage_free(&w);
    return is_same ||
           complain("%s: info is %d, and %d on the CPU", call->test.stem, call->info, info);
}

static bool all_are_as_on_cpu(oddity *spoil, char precision)
{
    bool all_same = true;
    for (size_t i = 0; i < sizeof drivers / sizeof drivers[0]; i++) {
        eigen_case test = drivers[i];
        test.precision = precision, test.jobz = 'V', test.uplo = 'L', test.n = ORDER;
        eigen_call call = eigen_new(test, random_element);
        all_same &= !spoil(&call) || is_as_on_cpu(&call);
        eigen_free(&call);
    }
    return all_same;
}

/* Blocks (5, 1; 1, 5) and (1) in turn, with the eigenvalues 1, 4 and 6. */
static double blocks(int i, int j, int n)
{
    (void)n;
    return i == j ? (i % 3 == 2 ? 1 : 5) : i == j + 1 && i % 3 == 1;
}

static double counting(int i, int j, int n)
{
    (void)n;
    return i == j ? i : 0;
}

static bool has_values(eigen_case test, matrix_formula *formula, int count, double first,
                       double last)
{
    eigen_call call = eigen_new(test, formula);
    const bool is_right = eigen_is_right_on_device(&call) && call.m == count &&
                          cabs(storage_get(&call.w, 0, 0) - first) < 1e-5 &&
                          cabs(storage_get(&call.w, count - 1, 0) - last) < 1e-5;
    eigen_free(&call);
    return is_right;
}

static bool ignores_imaginary_diagonal(eigen_case test)
{
    eigen_call call = eigen_new(test, random_element);
    for (int i = 0; i < test.n; i++)
        storage_set(&call.given_a, i, i, storage_get(&call.given_a, i, i) + 7 * (double complex)I);
    const bool is_right = eigen_is_right_on_device(&call);
    eigen_free(&call);
    return is_right;
}

static bool forwards_query(void)
{
    double work = 0;
    int iwork = 0, info = -99;
    const call_counts before = count_calls();
    LAPACK('d', "syevd", "V", "L", INT(24000), NULL, INT(24000), NULL, &work, INT(-1), &iwork,
           INT(-1), &info);
    return calls_since(before, (call_counts){.cpu = 1}) && info == 0 && work >= 2.0 * 24000 * 24000;
}

int main(int argc, char **argv)
{
    require(argc == 2, "precisions");
    for (const char *p = argv[1]; *p; p++) {
        for (size_t i = 0; i < sizeof oddities / sizeof oddities[0]; i++)
            tap_result(all_are_as_on_cpu(oddities[i].spoil, *p), "%c: %s", *p, oddities[i].name);
        eigen_case test = {.stem = "syevr", .precision = *p, .jobz = 'V', .uplo = 'U', .n = 3};
        tap_result(has_values(test, blocks, 3, 1, 6), "%c: a matrix that splits", *p);
        test.n = ORDER;
        tap_result(has_values(test, blocks, ORDER, 1, 6), "%c: one that splits many times", *p);
        tap_result(ignores_imaginary_diagonal(test), "%c: an imaginary diagonal is ignored", *p);
        test.range = 'V', test.vl = 3, test.vu = 20;
        tap_result(has_values(test, counting, 17, 4, 20), "%c: an interval has only its upper end",
                   *p);
    }
    tap_result(forwards_query(), "a query reads no matrix");
    return tap_finish();
}
