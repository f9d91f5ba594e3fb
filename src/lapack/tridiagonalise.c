#include "lapack/tridiagonalise.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"
#include "lapack/elementwise.h"
#include "lapack/meeting.h"
#include "lapack/tridiagonal_eigen.h"

#include <math.h>
#include <stdlib.h>

/* Columns start at multiples of this many elements. */
enum { ALIGNMENT = 32 };

/* The largest element is scaled to about 2 to this power. Then x' A x cannot overflow, and does not
   underflow for any column that counts as more than zero. */
enum { SCALED_EXPONENT = 16 };

/* The macros of tridiagonalise.cl. */
struct tiling {
    int64_t side, most_items, width, batch;
};

static struct tiling tiling_of(const struct device *device, enum precision precision)
{
    enum { REGISTER_BYTES = 128 * 1024, MOST_ITEMS = 8 };
    const struct traits *const traits = device_traits(device);
    const struct lapack_choice choice = lapack_choice(device);
    const int64_t size = element_bytes(precision);
    /* Holding a large tile pays only where one launch serves many columns. */
    const bool keeps_tile = choice.meeting == MEETING_YES && !traits->is_cpu;
    struct tiling tiling = {.side = 1,
                            .most_items = keeps_tile ? MOST_ITEMS : MOST_ITEMS / 2,
                            .width = smaller(2 * choice.panel, choice.group),
                            .batch = traits->is_cpu ? 1 : 64 / larger(size, 8)};
    while (4 * tiling.side * tiling.side <= choice.group)
        tiling.side *= 2;
    for (; tiling.most_items > 1; tiling.most_items--) {
        const int64_t edge = tiling.side * tiling.most_items;
        if (2 * edge <= choice.group && edge * edge * size <= REGISTER_BYTES &&
            (2 * edge * (tiling.side + 1) + choice.group) * size <= traits->local_memory_bytes)
            break;
    }
    return tiling;
}

static void define(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS])
{
    lapack_define(device, precision, macros);
    const struct tiling tiling = tiling_of(device, precision);
    struct macro *const own = macros + LAPACK_MACRO_COUNT;
    own[0] = (struct macro){"SIDE", tiling.side};
    own[1] = (struct macro){"MOST_ITEMS", tiling.most_items};
    own[2] = (struct macro){"WIDTH", tiling.width};
    own[3] = (struct macro){"BATCH", tiling.batch};
}

/* The matrix min(i, j) + 1 is the inverse of a second difference, whose eigenvalues are known.
   Turning the phase of each row and column does not change them. */
static enum outcome check_once(struct device *device, enum precision precision)
{
    const int64_t n = tiling_of(device, precision).width + 3;
    const struct view host =
        view_of_array(malloc((size_t)(n * n * element_bytes(precision))), precision, n, n);
    if (!host.origin)
        return OUTCOME_SHORT_OF_MEMORY;
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < n; i++) {
            const double size = (double)(smaller(i, j) + 1);
            const double angle = (double)(i - j) * (is_complex(precision) ? 1 : M_PI);
            scalar_store(precision, view_address(&host, i, j),
                         (struct scalar){size * cos(angle), size * sin(angle)});
        }
    }
    struct job job = job_begin(device);
    const struct device_matrix a = tridiagonalise_allocate(device, precision, n);
    job_upload(&job, a, host);
    const struct tridiagonal_form form = tridiagonalise(&job, a);
    tridiagonal_form_solve(device, &form, 0, device_columns(a, 0, 0));
    const struct view values = view_of_array(host.origin, real_precision(precision), n, 1);
    job_download(&job, values, form.diagonal);
    enum outcome outcome = job_end(&job);
    for (int64_t i = 0; i < n && outcome == OUTCOME_DONE; i++) {
        const double root = 2 * cos(M_PI * (double)(i + 1) / (double)(2 * n + 1));
        const double value = scalar_load(values.precision, view_address(&values, i, 0)).real;
        if (!(fabs(value - 1 / (root * root)) < 2e-6 * (double)(n * n)))
            outcome = OUTCOME_DECLINED;
    }
    free(host.origin);
    return outcome;
}

static enum outcome check(struct device *device, enum precision precision)
{
    return meeting_check(device, precision, check_once);
}

static const struct module module = {
    "tridiagonalise",
    {"meeting.cl", "householder.cl", "tridiagonalise.cl", "copy_reals.cl"},
    define,
    check};

bool tridiagonalise_prepare(struct device *device, enum precision precision)
{
    /* A work-group needs one work-item for row k + 1, and another for a row of its own. */
    return lapack_choice(device).group > 1 &&
           prepare_tridiagonal_eigen(device, real_precision(precision)) &&
           device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}

static struct device_matrix allocate_aligned(struct device *device, enum precision precision,
                                             int64_t rows, int64_t cols)
{
    return device_rows(device_allocate(device, precision, round_up(rows, ALIGNMENT), cols), 0,
                       rows);
}

struct device_matrix tridiagonalise_allocate(struct device *device, enum precision precision,
                                             int64_t n)
{
    return allocate_aligned(device, precision, n, n);
}

/* Without meetings, more groups than compute units hide the time that each waits for memory. */
static int64_t most_groups(const struct job *job)
{
    const int64_t units = device_traits(job->device)->identity.compute_units;
    return meeting_most_groups(job) == units ? units : 4 * units;
}

static int64_t tile_count(int64_t order, int64_t edge)
{
    const int64_t across = divide_up(order, edge);
    return across * (across + 1) / 2;
}

/* The smallest tile with which no work-group has more of them than with the largest. */
static int64_t tile_edge(const struct tiling *tiling, int64_t order, int64_t groups)
{
    int64_t edge = tiling->side * tiling->most_items;
    const int64_t most_tiles = round_up(tile_count(order, edge), groups);
    while (edge > tiling->side && tile_count(order, edge - tiling->side) <= most_tiles)
        edge -= tiling->side;
    return edge;
}

/* tile_edge gives fewer than `groups` more tiles than the largest edge would. */
static int64_t most_parts(const struct tiling *tiling, int64_t order, int64_t groups)
{
    return divide_up(order, tiling->side * tiling->most_items) + (int64_t)sqrt(2 * (double)groups) +
           2;
}

int64_t tridiagonalise_workspace(const struct device *device, enum precision precision, int64_t n)
{
    const struct tiling tiling = tiling_of(device, precision);
    const int64_t groups = 4 * device_traits(device)->identity.compute_units;
    return (n + ALIGNMENT) * (ALIGNMENT + 3 * tiling.width + most_parts(&tiling, n, groups) + 8);
}

/* The factor that scales the lower triangle of `a`. `room` is a real column as long as `a`. */
static double find_scale(struct job *job, struct device_matrix a, struct device_matrix room)
{
    const struct kernel_launch launch = {
        &module, a.precision, "largest_of_columns", {a.cols, 1}, {job->choice.group, 1}};
    device_launch(job->device, launch, ARGUMENTS(int_argument(a.rows), reads(a), writes(room)));
    const struct view host =
        view_of_array(calloc((size_t)a.cols, sizeof(double)), room.precision, a.cols, 1);
    double largest =
        host.origin && device_read(job->device, host.origin, room) ? 0 : (double)INFINITY;
    for (int64_t i = 0; i < a.cols && isfinite(largest); i++)
        largest = fmax(largest, scalar_load(host.precision, view_address(&host, i, 0)).real);
    free(host.origin);
    const double limit = room.precision == SINGLE ? 0x1p90 : 0x1p960;
    if (largest >= 1 / limit && largest <= limit)
        return ldexp(1, SCALED_EXPONENT - ilogb(largest));
    if (largest != 0)
        device_decline(job->device);
    return 1;
}

static void reduce(struct job *job, struct device_matrix a, const struct tridiagonal_form *form)
{
    enum { LEAST_ROWS = 16 };
    struct device *const device = job->device;
    const struct tiling tiling = tiling_of(device, a.precision);
    const int64_t n = a.rows, width = tiling.width, most = most_groups(job);
    const struct device_matrix panels = allocate_aligned(device, a.precision, n, 3 * width + 1);
    const struct device_matrix parts =
        allocate_aligned(device, a.precision, n, most_parts(&tiling, n, most));
    const struct device_matrix sums = device_allocate(device, a.precision, 2 * width + most, 1);
    device_copy(device, device_columns(a, 0, 1), device_columns(panels, 3 * width, 1));
    device_copy(device, device_block(device_as_reals(a), 0, 0, 1, 1),
                device_rows(form->diagonal, 0, 1));

    for (int64_t first = 0; first < n - 1; first += width) {
        const int64_t m = n - first, count = smaller(width, m - 1);
        const int64_t groups = smaller(most, larger(divide_up(m, LEAST_ROWS), 2 * count));
        const int64_t rows = larger(round_up(divide_up(m, groups), 4), LEAST_ROWS);
        meeting_launch(job, &module, a.precision, "reduce_panel", groups, 2 * count,
                       ARGUMENTS(int_argument(m), writes(device_block(a, first, first, m, m)),
                                 writes(device_rows(panels, first, m)), writes(parts), writes(sums),
                                 writes(device_rows(form->diagonal, first, count + 1)),
                                 writes(device_rows(form->off_diagonal, first, count)),
                                 writes(device_rows(form->q.tau, first, count)),
                                 int_argument(tile_edge(&tiling, m, groups)),
                                 int_argument(smaller(rows + 1, job->choice.group))));
        const int64_t next = first + width, rest = n - next;
        if (rest > 1)
            device_gemmt(device, LOWER, -1, device_block(panels, next, 0, rest, 2 * width),
                         device_adjoint(device_block(panels, next, width, rest, 2 * width)), 1,
                         device_block(a, next, next, rest, rest));
    }
    device_free(device, panels);
    device_free(device, parts);
    device_free(device, sums);
}

struct tridiagonal_form tridiagonalise(struct job *job, struct device_matrix a)
{
    struct device *const device = job->device;
    const int64_t n = a.rows;
    const enum precision real = real_precision(a.precision);
    struct tridiagonal_form form = {
        .diagonal = device_allocate(device, real, n, 1),
        .off_diagonal = device_allocate(device, real, n - 1, 1),
        .q = {device_block(a, 1, 0, n - 1, n - 1), device_allocate(device, a.precision, n - 1, 1)}};
    job_check(job);
    form.scale = find_scale(job, a, form.diagonal);
    device_add(device, form.scale, a, 0, a);
    reduce(job, a, &form);
    /* After a timeout the values can be anything, and the eigensolver needs finite ones. */
    job_check(job);
    return form;
}

void tridiagonal_form_solve(struct device *device, const struct tridiagonal_form *form,
                            int64_t first, struct device_matrix vectors)
{
    const int64_t n = vectors.rows;
    const bool has_parts = is_complex(vectors.precision);
    const struct device_matrix reals =
        has_parts ? device_allocate(device, form->diagonal.precision, n, vectors.cols) : vectors;
    tridiagonal_eigenvectors(device, form->diagonal, form->off_diagonal, first, reals);
    device_add(device, 1 / form->scale, form->diagonal, 0, form->diagonal);
    if (has_parts) {
        elementwise_launch(device, &module, "copy_reals", vectors,
                           ARGUMENTS(reads(reals), writes(vectors), int_argument(n)));
        device_free(device, reals);
    }
    reflectors_apply(device, LEFT, APPLY_Q, form->q, device_rows(vectors, 1, n - 1));
}
