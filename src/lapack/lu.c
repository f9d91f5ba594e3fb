#include "lapack/lu.h"

#include "lapack/blocking.h"
#include "lapack/known_factors.h"
#include "lapack/meeting.h"
#include "lapack/transposed.h"

/* As in lu.cl. */
enum { ITEM_COLS = 2, CANDIDATE_WORDS = 4 };

static enum outcome check(struct device *device, enum precision precision);

static const struct module module = {"lu", {"meeting.cl", "lu.cl"}, lapack_define, check};

struct lu {
    struct job *job;
    struct device_matrix a, pivots;
    struct device_matrix kept, kept_places, posts; /* see factor_panel in lu.cl */
};

static void launch_on_columns(const struct job *job, enum precision precision, const char *kernel,
                              int64_t cols, const struct kernel_argument *arguments)
{
    const int64_t group_cols = job->choice.group / job->choice.panel * ITEM_COLS;
    device_launch(
        job->device,
        (struct kernel_launch){
            &module, precision, kernel, {divide_up(cols, group_cols), 1}, {job->choice.group, 1}},
        arguments);
}

void lu_interchange(struct job *job, struct device_matrix a, struct device_matrix pivots,
                    int64_t top, bool backward)
{
    launch_on_columns(job, a.precision, "interchange", a.cols,
                      ARGUMENTS(writes(as_stored(a)), reads(pivots), int_argument(a.cols),
                                int_argument(top), int_argument(pivots.rows),
                                int_argument(backward), int_argument(a.transposed)));
}

/* Factors the panel at (j, j), and interchanges and solves the other columns of `cols`. */
static void factor_panel(const struct lu *lu, struct range cols, int64_t j, int64_t width)
{
    const int64_t rows = lu->a.rows - j;
    const struct device_matrix pivots = device_rows(lu->pivots, j, width);
    meeting_launch_posting(lu->job, &module, lu->a.precision, "factor_panel",
                           divide_up(rows, lu->job->choice.group), width + 1,
                           ARGUMENTS(writes(device_block(lu->a, j, j, rows, width)), writes(pivots),
                                     writes(lu->kept), writes(lu->kept_places), writes(lu->posts),
                                     int_argument(rows), int_argument(width), int_argument(j)));
    const int64_t others = range_length(cols) - width;
    launch_on_columns(lu->job, lu->a.precision, "finish_panel", others,
                      ARGUMENTS(writes(device_columns(lu->a, cols.begin, range_length(cols))),
                                reads(pivots), int_argument(others), int_argument(j),
                                int_argument(j - cols.begin), int_argument(width)));
}

static void factor_columns(const struct lu *lu, struct range cols);

/* The same for a block of several panels. */
static void factor_block(const struct lu *lu, struct range cols, int64_t j, int64_t width)
{
    struct device *const device = lu->job->device;
    const struct device_matrix pivots = device_rows(lu->pivots, j, width);
    const struct device_matrix right = device_columns(lu->a, j + width, cols.end - j - width);
    factor_columns(lu, (struct range){j, j + width});

    /* No later step reads the columns on the left. */
    device_use_lane(device, SIDE_LANE);
    lu_interchange(lu->job, device_columns(lu->a, cols.begin, j - cols.begin), pivots, j, false);
    device_use_lane(device, MAIN_LANE);

    lu_interchange(lu->job, right, pivots, j, false);
    device_trsm(device, LEFT, LOWER, UNIT_TRIANGULAR, device_block(lu->a, j, j, width, width),
                device_rows(right, j, width));
}

/* Factors some columns from their diagonal down. Interchanges reach no other columns. */
static void factor_columns(const struct lu *lu, struct range cols)
{
    const struct device_matrix a = lu->a;
    const struct lapack_choice *const choice = &lu->job->choice;
    for (int64_t j = cols.begin; j < smaller(cols.end, a.rows);) {
        const int64_t width = blocking_width(choice, a.rows - j, cols.end - j, j == 0 ? 0.5 : 0);
        (width <= choice->panel ? factor_panel : factor_block)(lu, cols, j, width);
        const int64_t next = j + width;
        device_gemm(lu->job->device, -1, device_block(a, next, j, a.rows - next, width),
                    device_block(a, j, next, width, cols.end - next), 1,
                    device_block(a, next, next, a.rows - next, cols.end - next));
        j = next;
    }
}

static struct lu lu_begin(struct job *job, struct device_matrix a, struct device_matrix pivots)
{
    struct device *const device = job->device;
    const int64_t groups = divide_up(a.rows, job->choice.group);
    const int64_t words = CANDIDATE_WORDS + job->choice.panel * element_bytes(a.precision) / 4;
    const int64_t post_bytes = 2 * groups * words * 8;
    const struct lu lu = {
        .job = job,
        .a = a,
        .pivots = pivots,
        .kept = device_allocate(device, a.precision, a.rows, job->choice.panel),
        .kept_places = device_allocate_integers(device, a.rows),
        .posts = device_allocate(device, a.precision, post_bytes / element_bytes(a.precision), 1)};
    device_fill(device, 0, 0, lu.posts);
    return lu;
}

void lu_factor(struct job *job, struct device_matrix a, struct device_matrix pivots)
{
    const struct lu lu = lu_begin(job, a, pivots);
    factor_columns(&lu, (struct range){0, a.cols});
    device_free(job->device, lu.kept);
    device_free(job->device, lu.kept_places);
    device_free(job->device, lu.posts);
}

/* One panel of three work-groups, with a few columns beside it. */
static void factor_for_check(struct job *job, struct device_matrix a)
{
    const int64_t width = job->choice.panel;
    const struct lu lu = lu_begin(job, a, device_allocate_integers(job->device, width));
    factor_panel(&lu, (struct range){0, a.cols}, 0, width);
    lu_interchange(job, a, lu.pivots, 0, true);
    lu_interchange(job, a, lu.pivots, 0, false);
}

static enum outcome check_once(struct device *device, enum precision precision)
{
    const struct lapack_choice choice = lapack_choice(device);
    const struct known_factors known = {.precision = precision,
                                        .rows = 2 * choice.group + 3,
                                        .cols = choice.panel + 3,
                                        .rank = choice.panel,
                                        .finished_cols = choice.panel + 3,
                                        .factor = factor_for_check};
    return known_factors_check(device, &known);
}

static enum outcome check(struct device *device, enum precision precision)
{
    return meeting_check(device, precision, check_once);
}

bool lu_prepare(struct device *device, enum precision precision)
{
    return device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}
