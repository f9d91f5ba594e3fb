#include "lapack/cholesky.h"

#include "lapack/blocking.h"
#include "lapack/known_factors.h"
#include "lapack/meeting.h"
#include "lapack/transposed.h"

static enum outcome check(struct device *device, enum precision precision);

static const struct module module = {
    "cholesky", {"meeting.cl", "cholesky.cl"}, lapack_define, check};

struct cholesky {
    struct job *job;
    struct device_matrix a;    /* the view in which the triangle is the lower one */
    struct device_matrix held; /* see cholesky_panel in cholesky.cl */
    int64_t held_width;
};

/* Factors the columns from j to j + width, down to row `end`. */
static void factor_panel(struct cholesky *cholesky, int64_t j, int64_t width, int64_t end)
{
    struct job *const job = cholesky->job;
    const int64_t panel = job->choice.panel, behind = cholesky->held_width, corner = j - behind;
    const int64_t groups = larger(divide_up(end - j - panel, job->choice.group - panel), 1);
    const struct device_matrix a =
        device_block(cholesky->a, corner, corner, end - corner, behind + width);
    device_launch(job->device,
                  (struct kernel_launch){
                      &module, a.precision, "cholesky_panel", {groups, 1}, {job->choice.group, 1}},
                  ARGUMENTS(writes(as_stored(a)), writes(cholesky->held), int_argument(behind),
                            int_argument(end - j), int_argument(width), int_argument(a.transposed),
                            meeting_status(job)));
    cholesky->held_width = groups > 1 ? width : 0;
}

/* Factors some columns from their diagonal down to row `end`. */
static void factor_columns(struct cholesky *cholesky, struct range cols, int64_t end)
{
    struct job *const job = cholesky->job;
    const struct device_matrix a = cholesky->a;
    for (int64_t j = cols.begin; j < cols.end && device_is_going(job->device);) {
        const int64_t width =
            blocking_width(&job->choice, end - j, cols.end - j, j == 0 ? 1.0 / 3 : 0);
        const int64_t next = j + width;
        const struct device_matrix below = device_block(a, next, j, end - next, width);
        if (width <= job->choice.panel) {
            factor_panel(cholesky, j, width, end);
        } else if (j > 0) {
            factor_columns(cholesky, (struct range){j, next}, end);
        } else {
            /* The leading square arrives first, whichever triangle is stored. */
            factor_columns(cholesky, (struct range){0, next}, next);
            substitute(job->device, RIGHT, UPPER, TRIANGULAR,
                       device_adjoint(device_block(a, 0, 0, next, next)), below);
        }
        /* Programs try potrf to learn whether a matrix is definite, and most others fail early. */
        if (j == 0)
            job_check(job);
        add_lower_product(job->device, -1, below,
                          device_adjoint(device_rows(below, 0, cols.end - next)),
                          device_block(a, next, next, end - next, cols.end - next));
        j = next;
    }
}

void cholesky_factor(struct job *job, enum triangle triangle, struct device_matrix a)
{
    const int64_t panel = job->choice.panel;
    struct cholesky cholesky = {job, as_lower(triangle, a),
                                device_allocate(job->device, a.precision, panel, panel), 0};
    factor_columns(&cholesky, (struct range){0, cholesky.a.cols}, cholesky.a.rows);
    device_free(job->device, cholesky.held);
}

static void factor_for_check(struct job *job, struct device_matrix a)
{
    cholesky_factor(job, LOWER, a);
}

/* Two tall panels, of which the second only completes the first. */
static enum outcome check(struct device *device, enum precision precision)
{
    const struct lapack_choice choice = lapack_choice(device);
    return known_factors_check(device, &(struct known_factors){.precision = precision,
                                                               .rows = 2 * choice.group + 3,
                                                               .cols = 2 * choice.panel,
                                                               .rank = 2 * choice.panel,
                                                               .finished_cols = choice.panel,
                                                               .is_hermitian = true,
                                                               .factor = factor_for_check});
}

bool cholesky_prepare(struct device *device, enum precision precision)
{
    return device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}
