/* Small inputs that have broken other BLAS libraries. Runs with the device forced.
   With any argument, runs only those that depend on the shape of a profile's tiles. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

/* In the order of storage, of which a matrix takes as many as it needs. */
enum { MOST_ELEMENTS = 9 };
typedef double elements[MOST_ELEMENTS];

static void set_elements(const test_matrix *matrix, const elements values)
{
    for (int64_t i = 0; i < MOST_ELEMENTS && i < matrix->rows * matrix->columns; i++)
        storage_set(matrix, i % matrix->rows, i / matrix->rows, values[i]);
}

static bool gives(blas_problem *problem, const elements expected)
{
    const test_matrix *c = &problem->c;
    const call_counts before = count_calls();
    problem_call(problem);
    bool right = device_ran_since(before);
    for (int64_t i = 0; i < MOST_ELEMENTS && i < c->rows * c->columns; i++)
        right &= storage_get(c, i % c->rows, i / c->rows) == expected[i];
    problem_free(problem);
    return right;
}

static bool known_product(const char *routine)
{
    static const elements counting = {1, 2, 3, 4, 5, 6};
    blas_case test = square_case(routine, 2);
    test.k = 3;
    blas_problem problem = problem_make(&test);
    set_elements(&problem.a, counting);
    set_elements(&problem.b, counting);
    set_elements(&problem.c, counting);
    return gives(&problem, (elements){47, 62, 107, 140});
}

static bool known_solve(const char *routine)
{
    const blas_case test = {.routine = routine, .uplo = 'L', .m = 3, .n = 1, .alpha = 1};
    blas_problem problem = problem_make(&test);
    set_elements(&problem.a, (elements){1, 2, 3, 0, -1, -2, 0, 0, 1});
    set_elements(&problem.c, (elements){-1, -1, 0.5});
    return gives(&problem, (elements){-1, -1, 1.5});
}

static blas_case row_major_seven(const char *routine, double complex scalar)
{
    blas_case test = square_case(routine, 7);
    test.via = VIA_ROW_MAJOR;
    test.alpha = test.beta = scalar;
    test.rounded = true;
    return test;
}

static bool seven_with_each_stride(void)
{
    blas_case test = row_major_seven("dgemm", 3.14);
    for (int wide = 0; wide < 8; wide++) {
        for (int i = 0; i < 3; i++)
            test.padding[i] = wide >> i & 1 ? 64 - 7 : 0;
        if (!oracle_run_on_device(&test))
            return false;
    }
    return true;
}

static bool seven_by_sixty_four(const char *routine)
{
    blas_case test = row_major_seven(routine, 2.42 + 3.14 * I);
    test.n = 64;
    return oracle_run_on_device(&test);
}

static bool one_transposed_with_remainders(void)
{
    blas_case test = square_case("sgemm", 0);
    for (int first = 0; first < 2; first++)
        for (test.n = 7; test.n <= 15; test.n += 4)
            for (test.m = 1; test.m <= 17; test.m++)
                for (test.k = 1; test.k <= 17; test.k++) {
                    test.trans_a = "NT"[first];
                    test.trans_b = "TN"[first];
                    if (!oracle_run_on_device(&test))
                        return false;
                }
    return true;
}

/* Wide enough to come back in several blocks. */
static bool flat_with_each_triangle(const char *routine)
{
    blas_case test = awkward_case(routine);
    test.m = test.n = 901;
    test.k = 5;
    test.uplo = 'U';
    const bool upper = oracle_run_on_device(&test);
    test.uplo = 'L';
    return oracle_run_on_device(&test) && upper;
}

int main(int argc, char **argv)
{
    (void)argv;
    tap_result(seven_with_each_stride(), "dgemm of order 7, leading dimensions 7 and 64");
    tap_result(seven_by_sixty_four("dgemm"), "dgemm, 7 x 64 x 7");
    if (argc > 1)
        return tap_finish();

    tap_result(seven_by_sixty_four("sgemm") && seven_by_sixty_four("cgemm") &&
                   seven_by_sixty_four("zgemm"),
               "sgemm, cgemm and zgemm, 7 x 64 x 7");
    tap_result(known_product("sgemm") && known_product("dgemm") && known_product("cgemm") &&
                   known_product("zgemm"),
               "a 2 x 2 x 3 product with a known result");
    tap_result(known_solve("strsm") && known_solve("dtrsm") && known_solve("ctrsm") &&
                   known_solve("ztrsm"),
               "a triangular solve with a known result");
    tap_result(one_transposed_with_remainders(), "sgemm, NT and TN, at every small remainder");
    tap_result(flat_with_each_triangle("dgemm") && flat_with_each_triangle("dsyrk") &&
                   flat_with_each_triangle("zher2k"),
               "flat calls");
    return tap_finish();
}
