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

static void combine_columns(struct columns columns, enum precision precision, struct scalar alpha,
                            struct scalar beta)
{
    const int64_t reals = columns.length / element_bytes(real_precision(precision));
    for (int64_t col = 0; col < columns.count; col++) {
        void *const to = columns.to + col * columns.to_stride;
        const void *const from = columns.from + col * columns.from_stride;
        prefetch_column((char *)to + columns.to_stride, columns.length);
        if (real_precision(precision) == SINGLE)
            combine_of_floats(to, from, reals, alpha, beta);
        else
            combine_of_doubles(to, from, reals, alpha, beta);
    }
}

void merge(const struct view *out, const char *product, int64_t product_stride, struct scalar alpha,
           struct scalar beta, bool streaming)
{
    const int64_t size = element_bytes(out->precision);
    /* Columns that the diagonal crosses differ, and go one by one. */
    const bool is_crossed =
        out->stored != WHOLE && range_length(range_overlap(out->rows, out->cols)) > 0;
    const int64_t count = is_crossed ? 1 : range_length(out->cols);

    for (int64_t col = out->cols.begin; col < out->cols.end; col += count) {
        const struct range rows = view_stored_rows(out, col);
        const int64_t first =
            rows.begin - out->rows.begin + (col - out->cols.begin) * product_stride;
        const struct columns columns = {view_address(out, rows.begin, col),
                                        product + first * size,
                                        out->stride * size,
                                        product_stride * size,
                                        range_length(rows) * size,
                                        count};
        if (scalar_is(alpha, 1) && scalar_is(beta, 0))
            copy_columns(columns, streaming);
        else
            combine_columns(columns, out->precision, alpha, beta);
        if (out->structure == HERMITIAN && col >= rows.begin && col < rows.end)
            memset(view_address(out, col, col) + size / 2, 0, (size_t)size / 2);
    }
    copy_publish();
}
