#include "lapack/tall.h"

#include "base/arithmetic.h"
#include "device/blas.h"

#include <math.h>

enum { ALIGNMENT_BYTES = 128 };

static double magnitude(const struct view *a, int64_t row, int64_t col)
{
    const struct scalar value = scalar_load(a->precision, view_address(a, row, col));
    return fmax(fabs(value.real), fabs(value.imaginary));
}

/* The largest magnitude in a column, or the first that is large enough. The search nearly always
   ends at the first element, or else on the diagonal. */
static double column_scale(const struct view *a, int64_t col)
{
    const int64_t rows = a->rows.end;
    const double enough = least_reflected(a->precision);
    double scale = magnitude(a, 0, col);
    if (scale < enough)
        scale = fmax(scale, magnitude(a, col % rows, col));
    for (int64_t row = 1; row < rows && scale < enough; row++)
        scale = fmax(scale, magnitude(a, row, col));
    return scale;
}

bool can_reflect_matrix(struct view a)
{
    for (int64_t col = 0; col < a.cols.end; col++)
        if (column_scale(&a, col) >= least_reflected(a.precision))
            return true;
    return false;
}

static bool can_reflect_columns(struct view a)
{
    for (int64_t col = 0; col < a.cols.end; col++) {
        const double scale = column_scale(&a, col);
        if (scale > 0 && scale < least_reflected(a.precision))
            return false;
    }
    return true;
}

bool can_reflect_lines(struct view a)
{
    return can_reflect_columns(a) && can_reflect_columns(view_transpose(a));
}

struct device_matrix allocate_aligned(struct device *device, enum precision precision, int64_t rows,
                                      int64_t cols)
{
    const int64_t stride = round_up(rows, ALIGNMENT_BYTES / element_bytes(precision));
    return device_rows(device_allocate(device, precision, stride, cols), 0, rows);
}

struct device_matrix upload_tall(struct job *job, struct view a, int64_t more_cols)
{
    const int64_t m = a.rows.end, n = a.cols.end;
    const struct device_matrix tall =
        allocate_aligned(job->device, a.precision, larger(m, n), smaller(m, n) + more_cols);
    if (!is_wide(a)) {
        job_upload(job, device_columns(tall, 0, n), a);
        return tall;
    }
    const struct device_matrix wide = device_allocate(job->device, a.precision, m, n);
    job_upload(job, wide, a);
    device_copy(job->device, device_adjoint(wide), device_columns(tall, 0, m));
    device_free(job->device, wide);
    return tall;
}

void download_oriented(struct job *job, struct view to, struct device_matrix from, bool adjoint)
{
    if (device_matrix_is_empty(from))
        return;
    if (adjoint) {
        const struct device_matrix turned =
            device_allocate(job->device, from.precision, from.cols, from.rows);
        device_copy(job->device, device_adjoint(from), turned);
        from = turned;
    }
    job_download(job, to, from);
}
