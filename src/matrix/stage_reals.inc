/* The loops of stage.c, for the type REAL. */

/* Fills the triangle that is not stored from its mirror image. Reading runs along memory, a few
   rows at a time, so that each line written is finished while it is still in the cache. */
static void FOR_REAL(mirror)(const struct view *view, char *dense, int64_t dense_stride)
{
    enum { ROWS_AT_ONCE = 8 };
    const int64_t parts = reals_per_element(view->precision);
    const REAL imaginary_sign = view->structure == HERMITIAN ? -1 : 1;
    for (int64_t first = view->rows.begin; first < view->rows.end; first += ROWS_AT_ONCE) {
        const struct range band = {first, smaller(first + ROWS_AT_ONCE, view->rows.end)};
        for (int64_t col = view->cols.begin; col < view->cols.end; col++) {
            const int64_t begin = view->stored == UPPER ? larger(band.begin, col + 1) : band.begin;
            const int64_t end = view->stored == LOWER ? smaller(band.end, col) : band.end;
            const int64_t column = (col - view->cols.begin) * dense_stride - view->rows.begin;
            for (int64_t row = begin; row < end; row++) {
                const REAL *const from =
                    (const REAL *)view->origin + (col + row * view->stride) * parts;
                REAL *const to = (REAL *)dense + (column + row) * parts;
                if ((col - view->cols.begin) % 4 == 0)
                    __builtin_prefetch(from + 2 * view->stride * parts * ROWS_AT_ONCE, 0, 2);
                to[0] = from[0];
                if (parts == 2)
                    to[1] = imaginary_sign * from[1];
            }
        }
    }
}

#undef REAL
#undef FOR_REAL
