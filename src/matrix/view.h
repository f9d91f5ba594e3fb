/* A window on a matrix in the program's memory. */
#ifndef SHUNTBLAS_MATRIX_VIEW_H
#define SHUNTBLAS_MATRIX_VIEW_H

#include "matrix/precision.h"

/* The indices from `begin` up to, but not including, `end`. */
struct range {
    int64_t begin, end;
};

enum triangle { WHOLE, LOWER, UPPER };

/* What stands in the triangle that is not stored. */
enum structure { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, UNIT_TRIANGULAR };

/* `rows` and `cols` index the whole matrix, so a window always knows where the diagonal is. */
struct view {
    char *origin;   /* element (0, 0) of the whole matrix */
    int64_t stride; /* elements from one column to the next; from row to row if transposed */
    struct range rows, cols;
    enum precision precision;
    enum structure structure;
    enum triangle stored;
    bool transposed, conjugated;
};

static inline int64_t range_length(struct range range)
{
    return range.end - range.begin;
}

/* Where they do not meet, the result has length 0. */
struct range range_overlap(struct range a, struct range b);

/* The `index`th piece of `width` indices; the last may be shorter. */
struct range range_piece(struct range whole, int64_t width, int64_t index);

static inline char *view_address(const struct view *view, int64_t row, int64_t col)
{
    const int64_t index = view->transposed ? col + row * view->stride : row + col * view->stride;
    return view->origin + index * element_bytes(view->precision);
}

int64_t view_bytes(const struct view *view);

/* A dense column-major matrix. */
struct view view_of_array(void *elements, enum precision precision, int64_t rows, int64_t cols);

struct view view_transpose(struct view view);
struct view view_conjugate(struct view view);

/* `rows` and `cols` count from the window's own corner. */
struct view view_part(struct view view, struct range rows, struct range cols);

/* The same elements with columns running along memory. */
struct view view_as_stored(struct view view);

/* A window that lies wholly on one side of the diagonal, as a general matrix. On the side that is
   not stored it must be symmetric or Hermitian. */
struct view view_as_general(struct view view);

/* The rows of column `col` that are in memory. */
struct range view_stored_rows(const struct view *view, int64_t col);

/* Whether staging the two would give the same bytes. */
bool views_stage_alike(const struct view *a, const struct view *b);

#endif
