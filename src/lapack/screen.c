#include "lapack/screen.h"

#include <math.h>

/* The square root of the least normal number, over the precision: where LAPACK's drivers begin to
   rescale. */
static double least_scale(enum precision precision)
{
    return real_precision(precision) == SINGLE ? 0x1p-40 : 0x1p-459;
}

struct screen lapack_screen(const struct device *device, enum precision precision)
{
    const bool has_subnormals =
        device_traits(device)->arithmetic[real_precision(precision)].has_subnormals;
    return (struct screen){.least = has_subnormals ? 0 : least_scale(precision),
                           .most = 1 / least_scale(precision)};
}

bool lapack_has_ordinary_scale(struct view matrix)
{
    const double least = least_scale(matrix.precision);
    for (int64_t col = matrix.cols.begin; col < matrix.cols.end; col++) {
        const struct range rows = view_stored_rows(&matrix, col);
        for (int64_t row = rows.begin; row < rows.end; row++) {
            const struct scalar value =
                scalar_load(matrix.precision, view_address(&matrix, row, col));
            const bool counts_as_real = row == col && matrix.structure == HERMITIAN;
            if (fabs(value.real) >= least || (!counts_as_real && fabs(value.imaginary) >= least))
                return true;
        }
    }
    return false;
}
