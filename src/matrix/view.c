#include "matrix/view.h"

#include "base/arithmetic.h"

struct range range_overlap(struct range a, struct range b)
{
    const int64_t begin = clamp(b.begin, a.begin, a.end);
    return (struct range){begin, clamp(b.end, begin, a.end)};
}

struct range range_piece(struct range whole, int64_t width, int64_t index)
{
    const int64_t begin = whole.begin + index * width;
    return range_overlap(whole, (struct range){begin, begin + width});
}

int64_t view_bytes(const struct view *view)
{
    return range_length(view->rows) * range_length(view->cols) * element_bytes(view->precision);
}

struct view view_of_array(void *elements, enum precision precision, int64_t rows, int64_t cols)
{
    return (struct view){.origin = elements,
                         .stride = rows,
                         .rows = {0, rows},
                         .cols = {0, cols},
                         .precision = precision};
}

struct view view_transpose(struct view view)
{
    const struct range rows = view.rows;
    view.rows = view.cols;
    view.cols = rows;
    view.transposed = !view.transposed;
    if (view.stored != WHOLE)
        view.stored = view.stored == LOWER ? UPPER : LOWER;
    return view;
}

struct view view_conjugate(struct view view)
{
    view.conjugated = is_complex(view.precision) && !view.conjugated;
    return view;
}

struct view view_part(struct view view, struct range rows, struct range cols)
{
    view.rows = (struct range){view.rows.begin + rows.begin, view.rows.begin + rows.end};
    view.cols = (struct range){view.cols.begin + cols.begin, view.cols.begin + cols.end};
    return view;
}

struct view view_as_stored(struct view view)
{
    return view.transposed ? view_transpose(view) : view;
}

struct view view_as_general(struct view view)
{
    const enum triangle lies_in = view.rows.begin > view.cols.begin ? LOWER : UPPER;
    if (view.stored != WHOLE && view.stored != lies_in) {
        view.transposed = !view.transposed;
        if (view.structure == HERMITIAN)
            view = view_conjugate(view);
    }
    view.structure = GENERAL;
    view.stored = WHOLE;
    return view;
}

struct range view_stored_rows(const struct view *view, int64_t col)
{
    const int64_t skip_diagonal = view->structure == UNIT_TRIANGULAR;
    const struct range stored = {view->stored == LOWER ? col + skip_diagonal : 0,
                                 view->stored == UPPER ? col + 1 - skip_diagonal : INT64_MAX};
    return range_overlap(view->rows, stored);
}

bool views_stage_alike(const struct view *a, const struct view *b)
{
    const struct view x = view_as_stored(*a);
    const struct view y = view_as_stored(*b);
    return x.origin == y.origin && x.stride == y.stride && x.rows.begin == y.rows.begin &&
           x.rows.end == y.rows.end && x.cols.begin == y.cols.begin && x.cols.end == y.cols.end &&
           x.structure == y.structure && x.stored == y.stored;
}
