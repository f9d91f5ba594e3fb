#include "lapack/grading.h"

#include "lapack/tall.h"

#include <math.h>
#include <stdlib.h>

/* Scales that differ by less than this count as alike. */
#define ALIKE 1024.0

/* Whether the scales other than zero are alike. */
static bool are_alike(const double *scales, int64_t count)
{
    double least = INFINITY, most = 0;
    for (int64_t i = 0; i < count; i++) {
        least = scales[i] > 0 ? fmin(least, scales[i]) : least;
        most = fmax(most, scales[i]);
    }
    return most <= ALIKE * least;
}

/* Whether the rows have like scales, and the columns too, and there are too few zeros
   for a triangular or banded matrix. Any reduction of such a matrix has errors of eps |A|. */
static bool is_dense_and_level(struct view a)
{
    const int64_t m = a.rows.end, n = a.cols.end;
    double *const rows = calloc((size_t)(m + n), sizeof *rows);
    if (!rows)
        return false;
    double *const cols = rows + m;
    int64_t zeros = 0;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < m; i++) {
            const struct scalar value = scalar_load(a.precision, view_address(&a, i, j));
            const double size = fabs(value.real) + fabs(value.imaginary);
            rows[i] = size > rows[i] ? size : rows[i];
            cols[j] = size > cols[j] ? size : cols[j];
            zeros += size == 0;
        }
    }
    const bool is_level = are_alike(rows, m) && are_alike(cols, n);
    free(rows);
    return is_level && 4 * zeros < m * n;
}

/* The values come from the same reduction as gesvd's and then keep their relative accuracy, unless
   they are small enough for underflow to matter. The vectors' errors are those of a change of
   eps |A| in the matrix. */
bool matches_gesvd(struct view a, struct view values, bool has_vectors)
{
    const double most = scalar_load(values.precision, values.origin).real;
    const double least =
        scalar_load(values.precision, view_address(&values, values.rows.end - 1, 0)).real;
    const bool is_clear_of_underflow = least >= least_reflected(values.precision);
    return (is_clear_of_underflow && (!has_vectors || most <= ALIKE * least)) ||
           is_dense_and_level(a);
}
