#include "lapack/inverse.h"

#include "base/arithmetic.h"
#include "lapack/transposed.h"

/* Solves L X = I by block rows, and leaves out the columns that are still zero. */
void triangle_invert(struct job *job, enum triangle triangle, enum structure structure,
                     struct device_matrix t, struct device_matrix inverse)
{
    const struct device_matrix l = as_lower(triangle, t);
    const struct device_matrix x = as_lower(triangle, inverse);
    device_fill(job->device, 0, 1, inverse);
    for (int64_t j = 0; j < l.rows; j += job->choice.block) {
        const int64_t width = smaller(job->choice.block, l.rows - j);
        const int64_t next = j + width;
        const struct device_matrix solved = device_block(x, j, 0, width, next);
        substitute(job->device, LEFT, LOWER, structure, device_block(l, j, j, width, width),
                   solved);
        add_product(job->device, -1, device_block(l, next, j, l.rows - next, width), solved,
                    device_block(x, next, 0, l.rows - next, next));
    }
}

/* With X the inverse of L, sums X' X over the block rows of X. */
void cholesky_invert(struct job *job, enum triangle triangle, struct device_matrix a,
                     struct device_matrix work)
{
    triangle_invert(job, triangle, TRIANGULAR, a, work);
    device_fill(job->device, 0, 0, a);
    for (int64_t j = 0; j < a.rows; j += job->choice.block) {
        const int64_t next = smaller(j + job->choice.block, a.rows);
        const struct device_matrix rows =
            device_block(as_lower(triangle, work), j, 0, next - j, next);
        add_lower_product(job->device, 1, device_adjoint(rows), rows,
                          device_block(as_lower(triangle, a), 0, 0, next, next));
    }
}
