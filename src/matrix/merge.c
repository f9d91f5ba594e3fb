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

/* Works in short runs. Each run prefetches the lines that come READ_AHEAD bytes later, in this
   column or the next. The processor's own prefetching is too slow to start, and stops at every
   page. */
static void combine_columns(struct columns columns, enum precision precision, struct scalar alpha,
                            struct scalar beta)
{
    enum { RUN = 512 };
    const int64_t real_bytes = element_bytes(real_precision(precision));
    const int64_t ahead = smaller(READ_AHEAD, columns.length);
    for (int64_t col = 0; col < columns.count; col++) {
        char *const to = columns.to + col * columns.to_stride;
        const char *const from = columns.from + col * columns.from_stride;
        for (int64_t at = 0; at < columns.length; at += RUN) {
            const int64_t bytes = smaller(RUN, columns.length - at);
            for (int64_t due = at + ahead; due < at + ahead + bytes; due += CACHE_LINE) {
                const int64_t gap = due < columns.length ? 0 : columns.to_stride - columns.length;
                __builtin_prefetch(to + due + gap, 1, 2);
                __builtin_prefetch(from + due, 0, 2);
            }
            if (real_precision(precision) == SINGLE)
                combine_of_floats((void *)(to + at), (const void *)(from + at), bytes / real_bytes,
                                  alpha, beta);
            else
                combine_of_doubles((void *)(to + at), (const void *)(from + at), bytes / real_bytes,
                                   alpha, beta);
        }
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
        /* The imaginary part of a Hermitian diagonal may hold anything, and must raise no flag. */
        char *const imaginary = out->structure == HERMITIAN && col >= rows.begin && col < rows.end
                                    ? view_address(out, col, col) + size / 2
                                    : NULL;
        if (imaginary)
            memset(imaginary, 0, (size_t)size / 2);
        if (scalar_is(alpha, 1) && scalar_is(beta, 0))
            copy_columns(columns, streaming);
        else
            combine_columns(columns, out->precision, alpha, beta);
        if (imaginary)
            memset(imaginary, 0, (size_t)size / 2);
    }
    copy_publish();
}
