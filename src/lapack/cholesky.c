#include "lapack/cholesky.h"

#include "lapack/blocking.h"
#include "lapack/known_factors.h"
#include "lapack/meeting.h"
#include "lapack/transposed.h"

static enum outcome check(struct device *device, enum precision precision);

static const struct module module = {
    "cholesky", {"meeting.cl", "cholesky.cl"}, lapack_define, check};

static void factor_diagonal(struct job *job, struct device_matrix a)
{
    device_launch(job->device,
                  (struct kernel_launch){
                      &module, a.precision, "factor_diagonal", {1, 1}, {job->choice.group, 1}},
                  ARGUMENTS(writes(as_stored(a)), int_argument(a.rows), int_argument(a.transposed),
                            meeting_status(job)));
}

/* Factors a lower triangle. `is_leading` says that it starts at the whole matrix's corner. */
static void factor_lower(struct job *job, struct device_matrix a, bool is_leading)
{
    for (int64_t j = 0; j < a.cols && device_is_going(job->device);) {
        const bool is_first = is_leading && j == 0;
        const int64_t width = blocking_width(&job->choice, a.rows - j, a.cols - j, is_first);
        const int64_t next = j + width;
        const struct device_matrix diagonal = device_block(a, j, j, width, width);
        const struct device_matrix below = device_block(a, next, j, a.rows - next, width);
        if (width <= job->choice.panel)
            factor_diagonal(job, diagonal);
        else
            factor_lower(job, diagonal, is_first);
        /* Programs try potrf to learn whether a matrix is definite, and most others fail early. */
        if (is_first)
            job_check(job);
        substitute(job->device, RIGHT, UPPER, TRIANGULAR, device_adjoint(diagonal), below);
        add_lower_product(job->device, -1, below, device_adjoint(below),
                          device_block(a, next, next, a.rows - next, a.cols - next));
        j = next;
    }
}

void cholesky_factor(struct job *job, enum triangle triangle, struct device_matrix a)
{
    factor_lower(job, as_lower(triangle, a), true);
}

static enum outcome check(struct device *device, enum precision precision)
{
    const int64_t order = lapack_choice(device).panel;
    return known_factors_check(device, &(struct known_factors){.precision = precision,
                                                               .rows = order,
                                                               .cols = order,
                                                               .rank = order,
                                                               .is_hermitian = true,
                                                               .factor = factor_diagonal});
}

bool cholesky_prepare(struct device *device, enum precision precision)
{
    return device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}
