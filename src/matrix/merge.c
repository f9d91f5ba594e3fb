#include "matrix/merge.h"

#include "base/arithmetic.h"
#include "matrix/copy.h"

#include <string.h>

#define REAL float
#define FOR_REAL(name) name##_of_floats
#include "matrix/merge_reals.inc"

#define REAL double
#define FOR_REAL(name) name##_of_doubles
#include "matrix/merge_reals.inc"

/* The start of the next column, which the processor cannot foresee. */
static void prefetch_column(const char *column, int64_t bytes)
{
    for (int64_t at = 0; at < smaller(bytes, KIB); at += 64)
        __builtin_prefetch(column + at, 1, 2);
}

void merge(const struct view *out, const char *product, int64_t product_stride, struct scalar alpha,
           struct scalar beta, bool streaming)
{
    const int64_t size = element_bytes(out->precision);
    const int64_t height = range_length(out->rows);
    const bool is_copy = scalar_is(alpha, 1) && scalar_is(beta, 0);
    /* Columns with no gap between them are merged as one. */
    const bool is_gapless =
        out->stored == WHOLE && out->stride == height && product_stride == height;
    const int64_t cols_per_run = is_gapless ? range_length(out->cols) : 1;

    for (int64_t col = out->cols.begin; col < out->cols.end; col += cols_per_run) {
        const struct range rows = view_stored_rows(out, col);
        const int64_t bytes = range_length(rows) * cols_per_run * size;
        char *const to = view_address(out, rows.begin, col);
        const char *const from =
            product +
            (rows.begin - out->rows.begin + (col - out->cols.begin) * product_stride) * size;

        if (!is_copy || !streaming)
            prefetch_column(to + out->stride * size, bytes);
        if (is_copy)
            copy_run(to, from, bytes, from + product_stride * size, streaming);
        else if (real_precision(out->precision) == SINGLE)
            combine_of_floats((float *)to, (const float *)from, bytes / 4, alpha, beta);
        else
            combine_of_doubles((double *)to, (const double *)from, bytes / 8, alpha, beta);

        if (out->structure == HERMITIAN && col >= rows.begin && col < rows.end)
            memset(view_address(out, col, col) + size / 2, 0, (size_t)size / 2);
    }
    copy_publish();
}
