#include "matrix/stage.h"

#include "base/arithmetic.h"
#include "matrix/copy.h"

#include <string.h>

#define REAL float
#define FOR_REAL(name) name##_of_floats
#include "matrix/stage_reals.inc"

#define REAL double
#define FOR_REAL(name) name##_of_doubles
#include "matrix/stage_reals.inc"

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

static void stage_with_structure(const struct view *view, char *dense, int64_t dense_stride)
{
    const int64_t size = element_bytes(view->precision);
    if (view->structure == SYMMETRIC || view->structure == HERMITIAN)
        (real_precision(view->precision) == SINGLE ? mirror_of_floats
                                                   : mirror_of_doubles)(view, dense, dense_stride);
    for (int64_t col = view->cols.begin; col < view->cols.end; col++) {
        char *const column = dense + (col - view->cols.begin) * dense_stride * size;
        const struct range rows = view_stored_rows(view, col);
        copy_columns((struct columns){column + (rows.begin - view->rows.begin) * size,
                                      view_address(view, rows.begin, col), dense_stride * size,
                                      view->stride * size, range_length(rows) * size, 1},
                     false);
        complete_column(view, col, column);
    }
}

static bool stage_whole_rows(const struct view *view, char *dense, int64_t dense_stride,
                             struct screen screen, bool streaming)
{
    const int64_t size = element_bytes(view->precision);
    const struct bit_screen bits = bit_screen_make(screen, view->precision);
    const bool passes = copy_and_screen(
        (struct columns){dense, view_address(view, view->rows.begin, view->cols.begin),
                         dense_stride * size, view->stride * size, range_length(view->rows) * size,
                         range_length(view->cols)},
        &bits, streaming);
    copy_publish();
    return passes;
}

bool stage(const struct view *view, char *dense, int64_t dense_stride, struct screen screen,
           bool streaming)
{
    if (view->structure == GENERAL)
        return stage_whole_rows(view, dense, dense_stride, screen, streaming);

    /* Rows that lie beyond the diagonal in every column take the faster way, in one pass. */
    const struct range rows = view->rows;
    const bool is_lower = view->stored == LOWER;
    const int64_t cut = clamp(is_lower ? view->cols.end : view->cols.begin, rows.begin, rows.end);
    struct view whole = *view, crossed = *view;
    *(is_lower ? &whole.rows.begin : &whole.rows.end) = cut;
    *(is_lower ? &crossed.rows.end : &crossed.rows.begin) = cut;

    const int64_t size = element_bytes(view->precision);
    struct view staged =
        view_of_array(dense + (crossed.rows.begin - rows.begin) * size, view->precision,
                      range_length(crossed.rows), range_length(view->cols));
    staged.stride = dense_stride;
    stage_with_structure(&crossed, staged.origin, dense_stride);
    return screen_passes(screen, &staged) &&
           (range_length(whole.rows) == 0 ||
            stage_whole_rows(&whole, dense + (whole.rows.begin - rows.begin) * size, dense_stride,
                             screen, streaming));
}
