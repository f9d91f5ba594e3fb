#include "matrix/stage.h"

#include "base/arithmetic.h"
#include "matrix/copy.h"

#include <math.h>
#include <string.h>

#define REAL float
#define FOR_REAL(name) name##_of_floats
/* With 24-bit factors of at least 2^-40, every product and sum is a multiple of 2^-126. */
#define LEAST_SAFE 0x1p-40F
#include "matrix/stage_reals.inc"

#define REAL double
#define FOR_REAL(name) name##_of_doubles
#define LEAST_SAFE 0x1p-459
#include "matrix/stage_reals.inc"

static bool passes(struct screen screen, enum precision precision, const void *run, int64_t count)
{
    if (!screen.non_finite && !screen.tiny)
        return true;
    count *= reals_per_element(precision);
    return real_precision(precision) == SINGLE ? screen_of_floats(screen, run, count)
                                               : screen_of_doubles(screen, run, count);
}

/* Fills the part of column `col` that is not stored, and settles its diagonal element. */
static void complete_column(const struct view *view, int64_t col, char *column)
{
    const int64_t size = element_bytes(view->precision);
    const struct range stored = view_stored_rows(view, col);
    if (view->structure == TRIANGULAR || view->structure == UNIT_TRIANGULAR) {
        memset(column, 0, (size_t)((stored.begin - view->rows.begin) * size));
        memset(column + (stored.end - view->rows.begin) * size, 0,
               (size_t)((view->rows.end - stored.end) * size));
    }
    if (col < view->rows.begin || col >= view->rows.end)
        return;
    char *const diagonal = column + (col - view->rows.begin) * size;
    if (view->structure == UNIT_TRIANGULAR)
        scalar_store(view->precision, diagonal, SCALAR_ONE);
    if (view->structure == HERMITIAN)
        memset(diagonal + size / 2, 0, (size_t)size / 2);
}

bool stage(const struct view *view, char *dense, int64_t dense_stride, struct screen screen,
           bool streaming)
{
    const int64_t size = element_bytes(view->precision);
    const int64_t height = range_length(view->rows);
    const bool is_general = view->structure == GENERAL;
    /* Columns with no gap between them are copied as one. */
    const bool is_gapless = is_general && view->stride == height && dense_stride == height;
    const int64_t cols_per_run = is_gapless ? range_length(view->cols) : 1;

    if (view->structure == SYMMETRIC || view->structure == HERMITIAN)
        (real_precision(view->precision) == SINGLE ? mirror_of_floats
                                                   : mirror_of_doubles)(view, dense, dense_stride);
    bool passed = true;
    for (int64_t col = view->cols.begin; col < view->cols.end; col += cols_per_run) {
        char *const column = dense + (col - view->cols.begin) * dense_stride * size;
        const struct range rows = view_stored_rows(view, col);
        const char *const source = view_address(view, rows.begin, col);
        const int64_t count = range_length(rows) * cols_per_run;
        copy_run(column + (rows.begin - view->rows.begin) * size, source, count * size,
                 source + view->stride * size, streaming && is_general);
        if (is_general) {
            passed = passed && passes(screen, view->precision, source, count);
        } else {
            complete_column(view, col, column);
            passed = passed && passes(screen, view->precision, column, height);
        }
    }
    copy_publish();
    return passed;
}
