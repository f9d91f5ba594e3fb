/* usage: unusual PRECISIONS

   Calls that the device must leave to the CPU library give that library's own results, bit for bit.
   The odd element lies several blocks in, so the device meets it when it has begun. */
#include "system.h"

#include <math.h>
#include <string.h>

enum { ORDER = 75, ODD = 50 };

typedef struct {
    const char *name, *routines;
    void (*spoil)(test_system *system);
} oddity;

static void set_inside(const test_system *system, double value)
{
    const bool is_lower = system->test.uplo == 'L';
    storage_set(&system->given_a, is_lower ? ODD + 9 : ODD, is_lower ? ODD : ODD + 9, value);
}

static void with_nan(test_system *system)
{
    set_inside(system, NAN);
}

static void with_inf(test_system *system)
{
    set_inside(system, -INFINITY);
}

static void with_nan_in_b(test_system *system)
{
    storage_set(&system->given_b, ODD, system->test.nrhs - 1, NAN);
}

static void with_zero_column(test_system *system)
{
    for (int i = 0; i < ORDER; i++)
        storage_set(&system->given_a, i, ODD, 0);
}

static void with_zero_diagonal(test_system *system)
{
    storage_set(&system->given_a, ODD, ODD, 0);
}

static void with_negative_diagonal(test_system *system)
{
    storage_set(&system->given_a, ODD, ODD, -1);
}

static void indefinite(test_system *system)
{
    set_inside(system, 1000);
}

static void tiny(test_system *system)
{
    storage_scale(&system->given_a, system->a.is_single ? 0x1p-100 : 0x1p-900);
}

static void huge(test_system *system)
{
    storage_scale(&system->given_a, system->a.is_single ? 0x1p100 : 0x1p900);
}

static void with_subnormal_pivot(test_system *system)
{
    for (int i = 0; i < ORDER; i++)
        storage_set(&system->given_a, i, ODD,
                    storage_get(&system->given_a, i, ODD) *
                        (system->a.is_single ? 0x1p-130 : 0x1p-1030));
}

/* Every column of the solution, and most of the inverse, overflows. */
static void with_tiny_diagonal(test_system *system)
{
    for (int i = 0; i < ORDER; i++)
        storage_set(&system->given_a, i, i, 1e-9);
}

static const oddity oddities[] = {
    {"NaN", "getrf getrs gesv getri potrf potrs posv potri trtrs trtri", with_nan},
    {"Inf", "getrf getrs gesv getri potrf potrs posv potri trtrs trtri", with_inf},
    {"NaN in b", "getrs gesv potrs posv trtrs", with_nan_in_b},
    {"a zero column", "getrf gesv", with_zero_column},
    {"a zero on the diagonal", "getrs getri gecon potrf potrs posv potri pocon trtrs trtri",
     with_zero_diagonal},
    {"a negative diagonal element", "potrf posv", with_negative_diagonal},
    {"an indefinite matrix", "potrf posv", indefinite},
    {"tiny elements", "getrf gesv getri gecon potrf posv potri pocon trtrs trtri", tiny},
    {"huge elements", "getrf gesv getri gecon potrf posv potri pocon trtrs trtri", huge},
    {"a subnormal pivot", "getrf gesv", with_subnormal_pivot},
    {"a result that overflows", "getrs getri gecon potrs potri pocon trtrs trtri",
     with_tiny_diagonal},
};

/* Whether they have Inf or NaN in the same places, and are otherwise alike. */
static bool are_alike(const test_matrix *a, const test_matrix *b)
{
    double largest = 0, difference = 0;
    for (int64_t j = 0; j < a->columns; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            const double complex x = storage_get(a, i, j), y = storage_get(b, i, j);
            if (isfinite(cabs(x)) != isfinite(cabs(y)))
                return false;
            largest = fmax(largest, cabs(x));
            difference = fmax(difference, cabs(x - y));
        }
    }
    return difference <= largest * (a->is_single ? 1e-2 : 1e-9);
}

static bool is_as_on_cpu(const oddity *odd, system_case test)
{
    test_system system = system_make(test);
    odd->spoil(&system);
    cpu_begin();
    system_call(&system);
    cpu_end();
    test_matrix a = matrix_clone(&system.a), b = matrix_clone(&system.b);
    int pivots[ORDER];
    memcpy(pivots, system.pivots, sizeof pivots);
    const test_system expected = system;

    const call_counts before = count_calls();
    system_call(&system);
    /* getri and posv are made of other routines, whose ordinary calls run on the device. */
    bool (*const agree)(const test_matrix *, const test_matrix *) =
        routine_is(&test, "getri posv") && count_calls().device > before.device ? are_alike
                                                                                : storage_all_same;
    const bool is_same = system.info == expected.info &&
                         memcmp(pivots, system.pivots, sizeof pivots) == 0 &&
                         (system.rcond == expected.rcond || !routine_is(&test, "gecon pocon")) &&
                         agree(&a, &system.a) && agree(&b, &system.b);
    storage_free(&a);
    storage_free(&b);
    system_free(&system);
    return is_same || complain("%c%s, uplo %c: info is %d, and %d on the CPU", test.precision,
                               test.routine, test.uplo, system.info, expected.info);
}

static bool all_are_as_on_cpu(const oddity *odd, char precision)
{
    bool all_same = true;
    char routines[80];
    strncpy(routines, odd->routines, sizeof routines - 1);
    routines[sizeof routines - 1] = '\0';
    for (char *rest = routines; rest;) {
        const char *const routine = strsep(&rest, " ");
        for (const char *uplo = "LU"; *uplo; uplo++)
            all_same &= is_as_on_cpu(
                odd, (system_case){routine, precision, *uplo, 'N', 'N', ORDER, ORDER, 3, RANDOM});
    }
    return all_same;
}

/* All candidates for each pivot are equally large, or zero. */
static bool takes_first_of_equals(char precision)
{
    test_system system =
        system_make((system_case){"getrf", precision, 'L', 'N', 'N', ORDER, ORDER, 1, RANDOM});
    for (int j = 0; j < ORDER; j++)
        for (int i = 0; i < ORDER; i++)
            storage_set(&system.given_a, i, j, i < j ? 0 : (i + j) % 2 ? -1 : 1);
    const call_counts before = count_calls();
    system_call(&system);
    bool is_right = calls_since(before, (call_counts){.device = 1});
    for (int i = 0; i < ORDER; i++)
        is_right &= system.pivots[i] == i + 1;
    system_free(&system);
    return is_right;
}

static bool ignores_imaginary_diagonal(char precision)
{
    test_system system =
        system_make((system_case){"potrf", precision, 'U', 'N', 'N', ORDER, ORDER, 1, RANDOM});
    for (int i = 0; i < ORDER; i++)
        storage_set(&system.given_a, i, i,
                    storage_get(&system.given_a, i, i) + 1e35 * (double complex)I);
    const call_counts before = count_calls();
    system_call(&system);
    const bool is_right =
        calls_since(before, (call_counts){.device = 1}) && system_is_solved(&system);
    system_free(&system);
    return is_right;
}

static bool forwards_query(char precision)
{
    test_matrix work = matrix_new(precision, 1, 1);
    int info = -99;
    const call_counts before = count_calls();
    LAPACK(precision, "getri", INT(24000), NULL, INT(24000), NULL, work.data, INT(-1), &info);
    const bool is_right = calls_since(before, (call_counts){.cpu = 1}) && info == 0 &&
                          creal(storage_get(&work, 0, 0)) >= 24000;
    storage_free(&work);
    return is_right;
}

int main(int argc, char **argv)
{
    require(argc == 2, "precisions");
    for (const char *p = argv[1]; *p; p++) {
        for (size_t i = 0; i < sizeof oddities / sizeof oddities[0]; i++)
            tap_result(all_are_as_on_cpu(&oddities[i], *p), "%c: %s", *p, oddities[i].name);
        tap_result(takes_first_of_equals(*p), "%c: the first of equal pivots wins", *p);
        tap_result(ignores_imaginary_diagonal(*p), "%c: potrf ignores an imaginary diagonal", *p);
        tap_result(forwards_query(*p), "%c: a query reads no matrix", *p);
    }
    return tap_finish();
}
