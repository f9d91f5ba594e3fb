/* Run with SHUNTBLAS_MEMORY=1M. Once a matrix is halved its call cannot be forwarded, and a zero
   pivot or an indefinite part must still be reported as LAPACK would. */
#include "system.h"

#include <math.h>

enum { ORDER = 450, NRHS = 3 };

static test_system made(const char *routine, char uplo)
{
    return system_make((system_case){routine, 'd', uplo, 'N', 'N', ORDER, ORDER, NRHS, RANDOM});
}

static bool reports(test_system *system, int info)
{
    const uint64_t uploaded = read_counter(SHUNTBLAS_UPLOADED_BYTES);
    system_call(system);
    return (read_counter(SHUNTBLAS_UPLOADED_BYTES) > uploaded || complain("no device ran")) &&
           (system->info == info || complain("info is %d, not %d", system->info, info)) &&
           (storage_all_same(&system->b, &system->given_b) || complain("b was overwritten"));
}

/* The factorisation is finished all the same. */
static bool finds_first_zero_pivot(int first, int second)
{
    test_system system = made("gesv", 'L');
    for (int i = 0; i < 2 * ORDER; i++) {
        storage_set(&system.given_a, i / 2, i % 2 ? first : second, 0);
        storage_set(&system.whole, i / 2, i % 2 ? first : second, 0);
    }
    bool is_right = reports(&system, first + 1);
    system.test.routine = "getrf";
    system.info = 0;
    is_right = is_right && system_is_solved(&system);
    system_free(&system);
    return is_right;
}

static bool finds_indefinite_part(char uplo, int column)
{
    test_system system = made("posv", uplo);
    storage_set(&system.given_a, column - (uplo == 'U'), column - (uplo == 'L'), 1e4);
    const bool is_right = reports(&system, column + 1);
    system_free(&system);
    return is_right;
}

static bool forwards_nan(void)
{
    test_system system = made("getrf", 'L');
    storage_set(&system.given_a, ORDER - 1, ORDER - 1, NAN);
    const uint64_t uploaded = read_counter(SHUNTBLAS_UPLOADED_BYTES);
    system_call(&system);
    const bool is_right = read_counter(SHUNTBLAS_UPLOADED_BYTES) == uploaded &&
                          isnan(creal(storage_get(&system.a, ORDER - 1, ORDER - 1)));
    system_free(&system);
    return is_right;
}

int main(void)
{
    tap_result(finds_first_zero_pivot(100, 400), "a zero pivot in each half");
    tap_result(finds_first_zero_pivot(300, 440), "zero pivots in the second half");
    tap_result(finds_indefinite_part('L', 100), "an indefinite first half");
    tap_result(finds_indefinite_part('L', 400), "an indefinite second half, lower");
    tap_result(finds_indefinite_part('U', 400), "an indefinite second half, upper");
    tap_result(forwards_nan(), "a NaN is found before any part is factored");
    return tap_finish();
}
