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

bool stage(const struct view *view, char *dense, int64_t dense_stride, struct screen screen,
           bool streaming)
{
    const int64_t size = element_bytes(view->precision);
    const int64_t height = range_length(view->rows);
    const int64_t width = range_length(view->cols);
    if (view->structure != GENERAL) {
        stage_with_structure(view, dense, dense_stride);
        struct view staged = view_of_array(dense, view->precision, height, width);
        staged.stride = dense_stride;
        return screen_passes(screen, &staged);
    }
    const char *const corner = view_address(view, view->rows.begin, view->cols.begin);
    const struct bit_screen bits = bit_screen_make(screen, view->precision);
    const bool passes = copy_and_screen((struct columns){dense, corner, dense_stride * size,
                                                         view->stride * size, height * size, width},
                                        &bits, streaming);
    copy_publish();
    return passes;
}
