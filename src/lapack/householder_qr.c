#include "lapack/householder_qr.h"

#include "device/blas.h"
#include "lapack/blocking.h"
#include "lapack/known_spectrum.h"
#include "lapack/meeting.h"

static enum outcome check(struct device *device, enum precision precision);

static const struct module module = {
    "qr", {"meeting.cl", "batches.cl", "householder.cl", "qr_panel.cl"}, lapack_define, check};

/* The matrices that all panels share. */
struct panel_room {
    struct block_reflector block;
    struct device_matrix posts, work;
};

/* Each group reads the posts of all others, so a taller panel gives each group several tiles. */
static int64_t panel_groups(const struct job *job, int64_t rows)
{
    const int64_t tiles = divide_up(rows, round_down(job->choice.group, job->choice.panel));
    const int64_t units = device_traits(job->device)->identity.compute_units;
    return divide_up(tiles, divide_up(tiles, larger(units, 1)));
}

static struct block_reflector factor_panel(struct job *job, const struct panel_room *room,
                                           struct device_matrix a, struct device_matrix tau)
{
    const struct block_reflector block = {device_block(room->block.v, 0, 0, a.rows, a.cols),
                                          device_block(room->block.inverse, 0, 0, a.cols, a.cols)};
    meeting_launch(job, &module, a.precision, "factor_qr_panel", panel_groups(job, a.rows),
                   a.cols + 1,
                   ARGUMENTS(writes(a), int_argument(a.rows), int_argument(a.cols), writes(tau),
                             writes(block.v), writes(block.inverse), writes(room->posts)));
    return block;
}

/* Factors a column for each row of `tau`. `is_leading` says that `a` starts at the whole matrix's
   corner. */
static void factor(struct job *job, const struct panel_room *room, struct device_matrix a,
                   struct device_matrix tau, bool is_leading)
{
    for (int64_t j = 0; j < tau.rows && device_is_going(job->device);) {
        const bool is_first = is_leading && j == 0;
        const double first_share = is_first ? 1.0 / 3 : 0;
        const int64_t rows = a.rows - j;
        const int64_t width =
            smaller(blocking_width(&job->choice, rows, a.cols - j, first_share), tau.rows - j);
        const struct reflectors q = {device_block(a, j, j, rows, width),
                                     device_rows(tau, j, width)};
        const struct device_matrix rest = device_block(a, j, j + width, rows, a.cols - j - width);
        if (width <= job->choice.panel) {
            block_reflector_apply(job->device, LEFT, APPLY_Q_ADJOINT,
                                  factor_panel(job, room, q.vectors, q.tau), rest, room->work);
        } else {
            factor(job, room, q.vectors, q.tau, is_first);
            reflectors_apply(job->device, LEFT, APPLY_Q_ADJOINT, q, rest);
        }
        j += width;
    }
}

struct reflectors qr_factor(struct job *job, struct device_matrix a, int64_t count)
{
    struct device *const device = job->device;
    const int64_t panel = job->choice.panel;
    const int64_t most_groups = larger(device_traits(device)->identity.compute_units, 1);
    const struct device_matrix tau = device_allocate(device, a.precision, count, 1);
    const struct panel_room room = {
        {device_allocate(device, a.precision, a.rows, smaller(panel, count)),
         device_allocate(device, a.precision, panel, panel)},
        device_allocate(device, a.precision, panel, 2 * (most_groups + 1)),
        device_allocate(device, a.precision, panel, a.cols)};
    factor(job, &room, a, tau, true);
    device_free(device, room.work);
    device_free(device, room.posts);
    device_free(device, room.block.inverse);
    device_free(device, room.block.v);
    return (struct reflectors){device_columns(a, 0, count), tau};
}

/* Q R - A */
static struct device_matrix qr_residual(struct job *job, struct device_matrix a,
                                        struct device_matrix spectrum)
{
    (void)spectrum;
    struct device *const device = job->device;
    const struct device_matrix factors = device_allocate(device, a.precision, a.rows, a.cols);
    const struct device_matrix product = device_allocate(device, a.precision, a.rows, a.cols);
    device_copy(device, a, factors);
    const struct reflectors q = qr_factor(job, factors, a.cols);
    device_expand(device, UPPER, TRIANGULAR, factors, product);
    reflectors_apply(device, LEFT, APPLY_Q, q, product);
    device_add(device, -1, a, 1, product);
    return product;
}

static enum outcome check_once(struct device *device, enum precision precision)
{
    return known_spectrum_check(device, precision, qr_residual);
}

static enum outcome check(struct device *device, enum precision precision)
{
    return meeting_check(device, precision, check_once);
}

bool qr_prepare(struct device *device, enum precision precision)
{
    return reflectors_prepare(device, precision) && device_prepare(device, &module, precision);
}
