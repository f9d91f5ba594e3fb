#include "lapack/known_spectrum.h"

#include "matrix/screen.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

static double singular_value(int64_t index, int64_t count)
{
    return 2 - (double)index / (double)count;
}

/* An element of an orthonormal basis: Fourier's for a complex matrix, and Hartley's otherwise. */
static double complex basis(enum precision precision, int64_t i, int64_t j, int64_t order)
{
    const double angle = 2 * M_PI * (double)(i * j % order) / (double)order;
    const double complex unit = is_complex(precision) ? (double complex)I : 1;
    return (cos(angle) + unit * sin(angle)) / sqrt((double)order);
}

/* Basis vectors, times the values, times the reflector I - 2 e e' / n, where e is all ones. */
static void fill(const struct view *a, const struct view *spectrum)
{
    const int64_t m = a->rows.end, n = a->cols.end;
    for (int64_t i = 0; i < m; i++) {
        double complex sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += basis(a->precision, i + 1, j, m) * singular_value(j, n);
        for (int64_t j = 0; j < n; j++) {
            const double complex value =
                basis(a->precision, i + 1, j, m) * singular_value(j, n) - 2 * sum / (double)n;
            scalar_store(a->precision, view_address(a, i, j),
                         (struct scalar){creal(value), cimag(value)});
        }
    }
    for (int64_t j = 0; j < n; j++)
        scalar_store(spectrum->precision, view_address(spectrum, j, 0),
                     (struct scalar){singular_value(j, n), 0});
}

enum outcome known_spectrum_check(struct device *device, enum precision precision,
                                  residual_function *residual)
{
    const struct lapack_choice choice = lapack_choice(device);
    const int64_t cols = choice.panel + 2, rows = choice.group + cols;
    char *const memory = malloc((size_t)((rows + 1) * cols * element_bytes(precision)));
    if (!memory)
        return OUTCOME_SHORT_OF_MEMORY;
    const struct view host = view_of_array(memory, precision, rows, cols);
    const struct view values =
        view_of_array(memory + view_bytes(&host), real_precision(precision), cols, 1);
    fill(&host, &values);

    struct job job = job_begin(device);
    const struct device_matrix a = device_allocate(device, precision, rows, cols);
    const struct device_matrix spectrum = device_allocate(device, values.precision, cols, 1);
    job_upload(&job, a, host);
    job_upload(&job, spectrum, values);
    const struct device_matrix error = residual(&job, a, spectrum);
    const struct view found = view_of_array(memory, error.precision, error.rows, error.cols);
    job_download(&job, found, error);
    enum outcome outcome = job_end(&job);
    const struct screen tolerance = {.most = values.precision == DOUBLE ? 1e-12 : 1e-4};
    if (outcome == OUTCOME_DONE && !screen_passes(tolerance, &found))
        outcome = OUTCOME_DECLINED;
    free(memory);
    return outcome;
}
