#include "lapack/bidiagonal.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "lapack/known_spectrum.h"
#include "lapack/meeting.h"
#include "lapack/reflectors.h"
#include "lapack/tall.h"

static enum outcome check(struct device *device, enum precision precision);

/* A GPU has work-items to spare, and more probes make fewer rounds. */
static int64_t probes(const struct device *device)
{
    return device_traits(device)->is_cpu ? 1 : smaller(lapack_choice(device).group / 2, 16);
}

static void define(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS])
{
    lapack_define(device, precision, macros);
    macros[LAPACK_MACRO_COUNT] = (struct macro){"PROBES", probes(device)};
}

static const struct module module = {
    "bidiagonal",
    {"meeting.cl", "batches.cl", "householder.cl", "bidiagonal.cl", "singular_values.cl"},
    define,
    check};

/* How many rows or columns each work-group owns. Strips are whole sectors of the cache, and there
   is one for each compute unit unless that would make them too long. */
static int64_t strip_length(const struct job *job, int64_t count)
{
    const int64_t units = larger(device_traits(job->device)->identity.compute_units, 1);
    return clamp(round_up(divide_up(count, units), 4), 8, job->choice.group);
}

/* The matrices that all panels share: see bidiagonal.cl. */
struct panel_room {
    struct device_matrix updates, sources, posts;
};

/* Makes the reflectors of `width` columns and rows from number `first` on, and updates the rest. */
static void reduce_panel(struct job *job, const struct bidiagonal *form,
                         const struct panel_room *room, int64_t first, int64_t width)
{
    const int64_t m = form->vectors.rows - first, n = form->vectors.cols - first;
    const int64_t count = smaller(2 * width, 2 * n - 1);
    const int64_t row_strip = strip_length(job, m), col_strip = strip_length(job, n);
    const int64_t groups = larger(divide_up(m, row_strip), divide_up(n, col_strip));
    const struct device_matrix a = device_block(form->vectors, first, first, m, n);
    meeting_launch(job, &module, a.precision, "reduce_bidiagonal_panel", groups, count + 1,
                   ARGUMENTS(writes(a), int_argument(m), int_argument(n), int_argument(row_strip),
                             int_argument(col_strip),
                             writes(device_rows(form->band, 2 * first, count)),
                             writes(device_rows(form->tau, first, width)), writes(room->updates),
                             writes(room->sources), writes(room->posts)));
    const struct device_matrix updates = device_transpose(room->updates);
    device_gemm(job->device, -1, device_block(updates, width, 0, m - width, count),
                device_adjoint(device_block(updates, m + width, 0, n - width, count)), 1,
                device_block(a, width, width, m - width, n - width));
}

struct bidiagonal bidiagonal_reduce(struct job *job, struct device_matrix a)
{
    struct device *const device = job->device;
    const enum precision precision = a.precision;
    const int64_t n = a.cols, width = clamp(job->choice.group / 2, 1, job->choice.panel);
    const int64_t most_groups =
        larger(device_traits(device)->identity.compute_units, divide_up(a.rows, job->choice.group));
    const struct bidiagonal form = {
        a, device_allocate(device, precision, n, 2),
        device_allocate(device, real_precision(precision), 2 * n - 1, 1)};
    const struct panel_room room = {
        allocate_aligned(device, precision, 2 * width, a.rows + n),
        device_allocate(device, precision, a.rows + n, 1),
        allocate_aligned(device, precision, 2 * width + 1, 2 * most_groups)};
    for (int64_t first = 0; first < n && device_is_going(device); first += width)
        reduce_panel(job, &form, &room, first, smaller(width, n - first));
    device_free(device, room.posts);
    device_free(device, room.sources);
    device_free(device, room.updates);
    return form;
}

struct device_matrix bidiagonal_values(struct job *job, const struct bidiagonal *form)
{
    const int64_t n = form->vectors.cols, group = job->choice.group;
    const struct device_matrix values = device_allocate(job->device, form->band.precision, n, 1);
    const struct kernel_launch launch = {&module,
                                         form->vectors.precision,
                                         "bisect_singular_values",
                                         {divide_up(2 * n * probes(job->device), group), 1},
                                         {group, 1}};
    device_use_lane(job->device, SIDE_LANE);
    device_launch(job->device, launch,
                  ARGUMENTS(reads(form->band), int_argument(n), writes(values)));
    device_use_lane(job->device, MAIN_LANE);
    return values;
}

void bidiagonal_apply(struct job *job, const struct bidiagonal *form, enum side side,
                      struct device_matrix c)
{
    struct device *const device = job->device;
    const int64_t count = form->vectors.cols - 1;
    if (side == LEFT) {
        const struct reflectors q = {form->vectors, device_columns(form->tau, 0, 1)};
        reflectors_apply(device, LEFT, APPLY_Q, q, c);
    } else if (count > 0) {
        const struct reflectors p = {device_allocate(device, c.precision, count, count),
                                     device_block(form->tau, 0, 1, count, 1)};
        device_copy(device, device_adjoint(device_block(form->vectors, 0, 1, count, count)),
                    p.vectors);
        reflectors_apply(device, LEFT, APPLY_Q, p, device_rows(c, 1, count));
        device_free(device, p.vectors);
    }
}

static struct device_matrix value_errors(struct job *job, struct device_matrix a,
                                         struct device_matrix spectrum)
{
    const struct bidiagonal form = bidiagonal_reduce(job, a);
    device_add(job->device, -1, bidiagonal_values(job, &form), 1, spectrum);
    return spectrum;
}

static enum outcome check_once(struct device *device, enum precision precision)
{
    return known_spectrum_check(device, precision, value_errors);
}

static enum outcome check(struct device *device, enum precision precision)
{
    return meeting_check(device, precision, check_once);
}

bool bidiagonal_prepare(struct device *device, enum precision precision)
{
    return reflectors_prepare(device, precision) &&
           device_prepare_blas(device, real_precision(precision)) &&
           device_prepare(device, &module, precision);
}
