/* Batched gemm and gemmt on a device, against the plain loops of mock/extensions.c. The data are
   small integers, so every element of the output's array must be the same, padding included.

   With the argument "faults", it runs under the test layer and has the CPU finish the calls. */
#include "mock/extensions.h"
#include "harm/injection.h"
#include "support/counters.h"
#include "support/invoke.h"
#include "support/tap.h"

#include <dlfcn.h>
#include <string.h>

enum { LD = 75, STRIDE = LD * LD + 3, PRODUCTS = 7, REALS = 2 * STRIDE * PRODUCTS };
enum { ROW_MAJOR = 101, FIRST_TRANS = 111, FIRST_UPLO = 121, VARIANTS = 36 };

static double a[REALS], b[REALS], c[REALS], expected[REALS];
static const double alphas[] = {2, -1, 3, 1}, betas[] = {-3, 2, 0, 0};

struct test {
    const char *symbol;
    void (*call)(any_function function, const struct test *test);
    int variant;
    uint64_t groups;
};

static int layout_of(const struct test *test)
{
    return ROW_MAJOR + test->variant / 9 % 2;
}

static int trans_of(const struct test *test, int which)
{
    return (which == 0 ? test->variant : test->variant / 3) % 3;
}

/* Two groups, whose operands come in no order. One B serves several products. */
static void call_groups(any_function function, const struct test *test)
{
    const size_t parts = strchr(test->symbol, 'z') ? 2 : 1;
    const int m[] = {70, 33}, n[] = {41, 72}, k[] = {66, 5}, ld[] = {LD, LD - 1}, sizes[] = {4, 3};
    const int trans[] = {trans_of(test, 0), trans_of(test, 1)};
    const int flags[] = {FIRST_TRANS + trans[0], FIRST_TRANS + trans[1], FIRST_TRANS};
    const char letters[] = {"NTC"[trans[0]], "NTC"[trans[1]], 'N'};
    void *as[PRODUCTS], *bs[PRODUCTS], *cs[PRODUCTS];
    for (size_t i = 0; i < PRODUCTS; i++) {
        as[i] = a + i * 2 % PRODUCTS * STRIDE * parts;
        bs[i] = b + i / 2 * STRIDE * parts;
        cs[i] = c + i * 3 % PRODUCTS * STRIDE * parts;
    }
    if (strstr(test->symbol, "cblas"))
        ((cblas_batch *)function)(layout_of(test), flags, flags + 1, m, n, k, alphas, as, ld, bs,
                                  ld, betas, cs, ld, (int)test->groups, sizes);
    else
        ((fortran_batch *)function)(letters, letters + 1, m, n, k, alphas, as, ld, bs, ld, betas,
                                    cs, ld, &(int){(int)test->groups}, sizes);
}

static void call_strided(any_function function, const struct test *test)
{
    const int m = 70, n = 41, k = 66, ld = LD, stride = STRIDE, count = PRODUCTS;
    const int stride_b = test->variant % 2 * STRIDE;
    if (strstr(test->symbol, "cblas"))
        ((cblas_strided *)function)(layout_of(test), FIRST_TRANS + trans_of(test, 0),
                                    FIRST_TRANS + trans_of(test, 1), m, n, k, 2, a, ld, stride, b,
                                    ld, stride_b, test->variant % 4, c, ld, stride, count);
    else
        ((fortran_strided *)function)(
            &"NTC"[trans_of(test, 0)], &"NTC" [trans_of(test, 1)], &m, &n, &k, alphas, a, &ld,
            &stride, b, &ld, &stride_b, betas, c, &ld, &(int) { LD *n }, &count);
}

static void call_gemmt(any_function function, const struct test *test)
{
    const int n = 150, k = 37, ld = 153, uplo = test->variant / 18;
    if (strstr(test->symbol, "cblas"))
        ((cblas_gemmt *)function)(layout_of(test), FIRST_UPLO + uplo,
                                  FIRST_TRANS + trans_of(test, 0), FIRST_TRANS + trans_of(test, 1),
                                  n, k, alphas, a, ld, b, ld, betas, c, ld);
    else
        ((fortran_gemmt *)function)(&"UL"[uplo], &"NTC"[trans_of(test, 0)],
                                    &"NTC"[trans_of(test, 1)], &n, &k, alphas, a, &ld, b, &ld,
                                    betas, c, &ld);
}

static void call_on_fresh_data(any_function function, const struct test *test)
{
    for (int i = 0; i < REALS; i++) {
        a[i] = i % 7 - 3;
        b[i] = i % 11 - 5;
        c[i] = i % 13 - 6;
    }
    test->call(function, test);
}

static bool is_right(void *context)
{
    const struct test *const test = context;
    void *const mock = dlopen("libmock_extensions.so", RTLD_NOW | RTLD_GLOBAL);
    require(mock != NULL, "libmock_extensions.so");
    call_on_fresh_data((any_function)dlsym(mock, test->symbol), test);
    memcpy(expected, c, sizeof c);
    call_on_fresh_data(find_function(test->symbol), test);
    for (int i = 0; i < REALS; i++)
        if (c[i] != expected[i])
            return complain("variant %d: real %d is %g, not %g", test->variant, i, c[i],
                            expected[i]);
    return true;
}

static bool is_right_on_device(struct test test)
{
    for (; test.variant < VARIANTS; test.variant += test.call == call_gemmt ? 1 : 5) {
        const call_counts before = count_calls();
        if (!is_right(&test) || !calls_since(before, (call_counts){.device = test.groups}))
            return false;
    }
    return true;
}

int main(int count, char **words)
{
    struct test tests[] = {{"cblas_dgemm_batch", call_groups, 0, 2},
                           {"cblas_zgemm_batch", call_groups, 0, 1},
                           {"dgemm_batch_", call_groups, 0, 2},
                           {"cblas_dgemm_batch_strided", call_strided, 0, 1},
                           {"zgemm_batch_strided_", call_strided, 0, 1},
                           {"cblas_zgemmt", call_gemmt, 0, 1},
                           {"dgemmtr_", call_gemmt, 0, 1}};
    const bool has_faults = count > 1 && strcmp(words[1], "faults") == 0;
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (!has_faults)
            tap_result(is_right_on_device(tests[i]), "%s", tests[i].symbol);
        else if (i % 3 == 0)
            tap_result(sweep_faults("late", 6, is_right, &tests[i]), "%s", tests[i].symbol);
    }
    return tap_finish();
}
