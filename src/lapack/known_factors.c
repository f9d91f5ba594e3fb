#include "lapack/known_factors.h"

#include "base/arithmetic.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Small multiples of 1/64, so that products are exact and the triangles are well conditioned. */
static double complex pattern(const struct known_factors *known, int64_t i, int64_t j)
{
    const double imaginary = is_complex(known->precision) ? (double)((i * 5 + j * 3) % 7 - 3) : 0;
    return ((double)((i * 7 + j * 13) % 11 - 5) + imaginary * (double complex)I) / 64;
}

static double complex lower(const struct known_factors *known, int64_t i, int64_t j)
{
    return i > j ? pattern(known, i, j) : i < j ? 0 : known->is_hermitian ? 2 : 1;
}

static double complex upper(const struct known_factors *known, int64_t i, int64_t j)
{
    return i < j ? conj(pattern(known, j, i)) : i == j ? 2 : 0;
}

/* Where row i of the product is put. Each of the first rows trades places with a distant one, and
   pivoting trades them back. */
static int64_t shuffled(const struct known_factors *known, int64_t i)
{
    const int64_t mirror = known->rows - 1 - i;
    return !known->is_hermitian && smaller(i, mirror) < known->rank && i % 2 == 0 ? mirror : i;
}

static void multiply_factors(const struct known_factors *known, const struct view *product)
{
    for (int64_t j = 0; j < known->cols; j++) {
        for (int64_t i = 0; i < known->rows; i++) {
            double complex sum = 0;
            for (int64_t k = 0; k < smaller(known->rank, smaller(i, j) + 1); k++)
                sum += lower(known, i, k) * upper(known, k, j);
            scalar_store(known->precision, view_address(product, shuffled(known, i), j),
                         (struct scalar){creal(sum), cimag(sum)});
        }
    }
}

static bool holds_factors(const struct known_factors *known, const struct view *result)
{
    for (int64_t j = 0; j < known->finished_cols; j++) {
        const int64_t end = j < known->rank ? known->rows : known->rank;
        for (int64_t i = known->is_hermitian ? j : 0; i < end; i++) {
            const double complex expected = i > j ? lower(known, i, j) : upper(known, i, j);
            const struct scalar found = scalar_load(known->precision, view_address(result, i, j));
            if (!(hypot(found.real - creal(expected), found.imaginary - cimag(expected)) < 1e-5))
                return false;
        }
    }
    return true;
}

enum outcome known_factors_check(struct device *device, const struct known_factors *known)
{
    const struct view host =
        view_of_array(malloc((size_t)(known->rows * known->cols * element_bytes(known->precision))),
                      known->precision, known->rows, known->cols);
    if (!host.origin)
        return OUTCOME_SHORT_OF_MEMORY;
    multiply_factors(known, &host);

    struct job job = job_begin(device);
    const struct device_matrix a =
        device_allocate(device, known->precision, known->rows, known->cols);
    job_upload(&job, a, host);
    known->factor(&job, a);
    job_download(&job, host, a);
    enum outcome outcome = job_end(&job);
    if (outcome == OUTCOME_DONE && !holds_factors(known, &host))
        outcome = OUTCOME_DECLINED;
    free(host.origin);
    return outcome;
}
