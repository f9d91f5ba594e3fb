/* The vectors of the bidiagonal matrix B are halves of the eigenvectors of its Golub-Kahan matrix.
   The halves for values s and t lose orthogonality by about eps |B| / (s + t). Gram-Schmidt from
   the largest value down restores it, and changes the residual by only eps |B|, because each
   correction is divided by the larger of the two values and then multiplied by the smaller. */
#include "lapack/svd.h"

#include "device/blas.h"
#include "device/transfer.h"
#include "lapack/elementwise.h"
#include "lapack/householder_qr.h"
#include "lapack/tall.h"
#include "lapack/tridiagonal_eigen.h"

#include <float.h>
#include <math.h>

static const struct module module = {
    "singular vectors", {"copy_reals.cl", "singular_vectors.cl"}, lapack_define, NULL};

bool svd_prepare(struct device *device, enum precision precision)
{
    const enum precision real = real_precision(precision);
    return qr_prepare(device, precision) && bidiagonal_prepare(device, precision) &&
           qr_prepare(device, real) && prepare_tridiagonal_eigen(device, real) &&
           device_prepare(device, &module, precision) && device_prepare(device, &module, real);
}

struct svd svd_values(struct job *job, struct device_matrix a)
{
    struct svd svd = {0};
    if (svd_begins_with_qr(a.rows, a.cols)) {
        const struct device_matrix r = allocate_aligned(job->device, a.precision, a.cols, a.cols);
        svd.qr = qr_factor(job, a, a.cols);
        device_expand(job->device, UPPER, TRIANGULAR, device_rows(a, 0, a.cols), r);
        a = r;
    }
    svd.form = bidiagonal_reduce(job, a);
    svd.values = bidiagonal_values(job, &svd.form);
    return svd;
}

static double read_value(struct job *job, const struct svd *svd, int64_t index)
{
    union element value = {0};
    device_read(job->device, &value, device_rows(svd->values, index, 1));
    return scalar_load(svd->values.precision, &value).real;
}

/* How many first-order steps of Gram-Schmidt are enough, each of which squares the loss of
   orthogonality. Returns 0 if the loss may be too large for them. */
static int gram_schmidt_steps(struct job *job, const struct svd *svd)
{
    const int64_t n = svd->values.rows;
    const double eps = svd->values.precision == DOUBLE ? DBL_EPSILON : FLT_EPSILON;
    const double error = 4 * sqrt((double)n) * eps * read_value(job, svd, 0);
    const double least = read_value(job, svd, n - 1);
    if (!(error < least / 10))
        return 0;
    int steps = 1;
    for (double loss = error / least; loss * loss > eps; steps++)
        loss *= loss;
    return steps;
}

/* Returns the one of `x` and `spare` that holds the orthonormal columns. Householder's QR also
   completes the basis where the halves for negligible values are dependent or zero. */
static struct device_matrix orthonormalise(struct job *job, int steps, struct device_matrix x,
                                           struct device_matrix spare)
{
    struct device *const device = job->device;
    if (steps == 0) {
        reflectors_form(device, qr_factor(job, x, x.cols), spare);
        elementwise_launch(device, &module, "match_signs", x,
                           ARGUMENTS(reads(x), writes(spare), int_argument(x.rows)));
        return spare;
    }
    const struct device_matrix gram = device_allocate(device, x.precision, x.cols, x.cols);
    device_herk(device, UPPER, 1, device_adjoint(x), 0, gram);
    elementwise_launch(device, &module, "invert_gram_factor", gram,
                       ARGUMENTS(writes(gram), int_argument(gram.rows)));
    device_gemm(device, 1, x, gram, 0, spare);
    device_free(device, gram);
    return steps == 1 ? spare : orthonormalise(job, steps - 1, spare, x);
}

/* Fills `to` with one side's vectors, given the upper half of the eigenvectors. */
static void side_vectors(struct job *job, const struct svd *svd, enum side side, int steps,
                         struct device_matrix eigenvectors, struct device_matrix to)
{
    struct device *const device = job->device;
    const int64_t n = eigenvectors.cols;
    const struct device_matrix x = device_allocate(device, eigenvectors.precision, n, n);
    const struct device_matrix spare = device_allocate(device, eigenvectors.precision, n, n);
    const struct device_matrix corner = device_block(to, 0, 0, n, n);
    elementwise_launch(
        device, &module, "take_singular_vectors", x,
        ARGUMENTS(reads(eigenvectors), int_argument(side == LEFT), writes(x), int_argument(n)));
    const struct device_matrix orthonormal = orthonormalise(job, steps, x, spare);
    if (to.rows > n)
        device_fill(device, 0, 1, to);
    elementwise_launch(device, &module, "copy_reals", corner,
                       ARGUMENTS(reads(orthonormal), writes(corner), int_argument(n)));
    device_free(device, spare);
    device_free(device, x);
    const int64_t order = side == LEFT ? svd->form.vectors.rows : n;
    bidiagonal_apply(job, &svd->form, side, device_block(to, 0, 0, order, smaller(order, to.cols)));
    if (side == LEFT)
        reflectors_apply(device, LEFT, APPLY_Q, svd->qr, to);
}

void svd_vectors(struct job *job, const struct svd *svd, struct device_matrix u,
                 struct device_matrix v)
{
    struct device *const device = job->device;
    const int64_t n = svd->values.rows;
    const struct device_matrix diagonal = device_allocate(device, svd->values.precision, 2 * n, 1);
    const struct device_matrix upper = device_allocate(device, diagonal.precision, 2 * n, n);
    device_fill(device, 0, 0, diagonal);
    tridiagonal_eigenvectors(device, diagonal, svd->form.band, n, upper);
    const int steps = gram_schmidt_steps(job, svd);
    if (!device_matrix_is_empty(v))
        side_vectors(job, svd, RIGHT, steps, upper, v);
    if (!device_matrix_is_empty(u))
        side_vectors(job, svd, LEFT, steps, upper, u);
    device_free(device, upper);
    device_free(device, diagonal);
}

int64_t svd_vectors_room(enum precision precision, int64_t n)
{
    return (2 * n * n + tridiagonal_eigen_workspace(2 * n, n)) / reals_per_element(precision);
}

void svd_divide(struct job *job, const struct svd *svd, struct device_matrix c)
{
    elementwise_launch(job->device, &module, "divide_rows", c,
                       ARGUMENTS(reads(svd->values), writes(c), int_argument(c.rows)));
}
