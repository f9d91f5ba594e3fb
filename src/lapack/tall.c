#include "lapack/tall.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"

#include <math.h>
#include <stdlib.h>

enum { ALIGNMENT_BYTES = 128 };

/* The largest magnitude in a column, or the first that is large enough. The search begins on the
   diagonal, where it nearly always ends. */
static double column_scale(const struct view *a, int64_t col)
{
    const int64_t rows = a->rows.end;
    const double enough = least_reflected(a->precision);
    double scale = 0;
    for (int64_t i = 0, row = col % rows; i < rows && scale < enough; i++) {
        const struct scalar value = scalar_load(a->precision, view_address(a, row, col));
        scale = fmax(scale, fmax(fabs(value.real), fabs(value.imaginary)));
        row = row + 1 < rows ? row + 1 : 0;
    }
    return scale;
}

bool can_reflect_matrix(struct view a)
{
    for (int64_t col = 0; col < a.cols.end; col++)
        if (column_scale(&a, col) >= least_reflected(a.precision))
            return true;
    return false;
}

bool can_reflect_columns(struct view a)
{
    for (int64_t col = 0; col < a.cols.end; col++) {
        const double scale = column_scale(&a, col);
        if (scale > 0 && scale < least_reflected(a.precision))
            return false;
    }
    return true;
}

void decline_if_rows_underflow(struct job *job, struct view a, struct device_matrix r)
{
    const int64_t count = smaller(r.rows, r.cols);
    const struct view diagonal =
        view_of_array(malloc((size_t)(count * element_bytes(r.precision))), r.precision, 1, count);
    r.stride++;
    bool is_ordinary = diagonal.origin &&
                       device_read(job->device, diagonal.origin, device_block(r, 0, 0, 1, count));
    for (int64_t col = 0; col < count && is_ordinary; col++)
        is_ordinary = column_scale(&diagonal, col) >= least_reflected(r.precision);
    free(diagonal.origin);
    if (!is_ordinary && !can_reflect_columns(view_transpose(a)))
        device_decline(job->device);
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

bool elements_fit(const struct device *device, enum precision precision, int64_t total,
                  int64_t largest)
{
    const int64_t size = element_bytes(precision);
    return total <= device_budget(device) / size && largest <= device_largest_matrix(device) / size;
}
