/* usage: eigen_residuals PRECISIONS drivers|hard|once|repeated ORDER...

   drivers   every driver, job, triangle, type and range, on random matrices
   hard      syevd on matrices with close, repeated and graded eigenvalues
   once      syevd on a random matrix
   repeated  the same again, and without vectors, must give the same bits */
#include "eigen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double wilkinson(int i, int j, int n)
{
    return i == j ? abs(i - n / 2) : i == j + 1;
}

/* Copies of Wilkinson's matrix of order 21, joined by an element that shrinks along the matrix from
   0.01 to 1e-16, so that some joints lie near any tolerance. */
static double glued_wilkinson(int i, int j, int n)
{
    return i == j + 1 && i % 21 == 0 ? pow(10, -2 - 14.0 * i / n)
           : i == j                  ? abs(i % 21 - 10)
                                     : i == j + 1;
}

static double one_two_one(int i, int j, int n)
{
    (void)n;
    return i == j ? 2 : i == j + 1;
}

static double clement(int i, int j, int n)
{
    return i == j + 1 ? sqrt((double)i * (n - i)) : 0;
}

static double graded_down(int i, int j, int n)
{
    return random_real() * pow(1e-25, (double)(i + j) / n);
}

static double graded_up(int i, int j, int n)
{
    return i <= j + 1 ? graded_down(n - 1 - i, n - 1 - j, n) : 0;
}

static double ones(int i, int j, int n)
{
    (void)i, (void)j, (void)n;
    return 1;
}

static double rank_two(int i, int j, int n)
{
    (void)n;
    return cos(i - j);
}

static double hilbert(int i, int j, int n)
{
    (void)n;
    return 1.0 / (i + j + 1);
}

static double two_repeated_values(int i, int j, int n)
{
    return (i == j) - 2.0 / n;
}

static double cluster_for_single(int i, int j, int n)
{
    return (i == j) + 1e-6 * random_element(i, j, n);
}

static double cluster_for_double(int i, int j, int n)
{
    return (i == j) + 2e-15 * random_element(i, j, n);
}

static double diagonal(int i, int j, int n)
{
    (void)n;
    return i == j ? i * 7 % 5 - 2 : 0;
}

static double arrow(int i, int j, int n)
{
    return i == j ? (double)i / n : j == 0 ? pow(0.5, i % 60) : 0;
}

static double small(int i, int j, int n)
{
    return 1e-11 * random_element(i, j, n);
}

static double large(int i, int j, int n)
{
    return 1e11 * random_element(i, j, n);
}

#define NAMED(formula)                                                                             \
    {                                                                                              \
#formula, formula                                                                          \
    }

static const struct {
    const char *name;
    matrix_formula *formula;
} hard_matrices[] = {
    NAMED(wilkinson),
    NAMED(glued_wilkinson),
    NAMED(one_two_one),
    NAMED(clement),
    NAMED(graded_down),
    NAMED(graded_up),
    NAMED(ones),
    NAMED(rank_two),
    NAMED(hilbert),
    NAMED(two_repeated_values),
    NAMED(cluster_for_single),
    NAMED(cluster_for_double),
    NAMED(diagonal),
    NAMED(arrow),
    NAMED(small),
    NAMED(large),
};

static bool is_solved(eigen_case test, matrix_formula *formula)
{
    eigen_call call = eigen_new(test, formula);
    const bool is_right = eigen_is_right_on_device(&call);
    eigen_free(&call);
    return is_right;
}

static void test_drivers(char precision, int n)
{
    const eigen_case cases[] = {
        {.stem = "syev"},
        {.stem = "syevd"},
        {.stem = "syevr"},
        {.stem = "syevr", .range = 'I', .il = n / 3 + 1, .iu = n - n / 4},
        {.stem = "syevr", .range = 'I', .il = n, .iu = n},
        {.stem = "syevr", .range = 'V', .vl = -0.5, .vu = 2},
        {.stem = "syevr", .range = 'V', .vl = 1e6, .vu = INFINITY},
        {.stem = "sygv", .itype = 1},
        {.stem = "sygvd", .itype = 1},
        {.stem = "sygvd", .itype = 2},
        {.stem = "sygvd", .itype = 3},
    };
    bool all_right = true;
    for (size_t i = 0; i < 3 * sizeof cases / sizeof cases[0]; i++) {
        eigen_case test = cases[i / 3];
        test.precision = precision;
        test.n = n;
        test.jobz = "VVN"[i % 3];
        test.uplo = "LU"[i % 2];
        all_right &= is_solved(test, random_element);
    }
    tap_result(all_right, "%c: every driver, at order %d", precision, n);
}

static bool repeats_its_bits(eigen_case test)
{
    eigen_call call = eigen_new(test, random_element);
    bool is_right = eigen_is_right_on_device(&call);
    test_matrix vectors = matrix_clone(&call.a), values = matrix_clone(&call.w);
    eigen_run(&call);
    is_right =
        is_right && storage_all_same(&vectors, &call.a) && storage_all_same(&values, &call.w);
    call.test.jobz = 'N';
    eigen_run(&call);
    is_right = is_right && storage_all_same(&values, &call.w);
    storage_free(&vectors);
    storage_free(&values);
    eigen_free(&call);
    return is_right;
}

int main(int argc, char **argv)
{
    require(argc > 3, "precisions, a kind of test, and orders");
    for (const char *p = argv[1]; *p; p++) {
        for (int at = 3; at < argc; at++) {
            const int n = (int)strtol(argv[at], NULL, 10);
            const eigen_case syevd = {
                .stem = "syevd", .precision = *p, .jobz = 'V', .uplo = 'L', .n = n};
            if (strcmp(argv[2], "drivers") == 0)
                test_drivers(*p, n);
            else if (strcmp(argv[2], "once") == 0)
                tap_result(is_solved(syevd, random_element), "%c: order %d is right", *p, n);
            else if (strcmp(argv[2], "repeated") == 0)
                tap_result(repeats_its_bits(syevd), "%c: order %d is right and repeatable", *p, n);
            else
                for (size_t i = 0; i < sizeof hard_matrices / sizeof hard_matrices[0]; i++)
                    tap_result(is_solved(syevd, hard_matrices[i].formula), "%c: %s, of order %d",
                               *p, hard_matrices[i].name, n);
        }
    }
    return tap_finish();
}
