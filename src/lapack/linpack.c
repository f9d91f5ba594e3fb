/* dqrdc2, the QR factorisation behind R's lm, glm and qr. It pivots only to move negligible columns
   to the end, so at full rank it is geqrf in another form. The CPU gets every other matrix. */
#include "lapack/arguments.h"
#include "lapack/householder_qr.h"
#include "lapack/meeting.h"
#include "lapack/orthogonal_cost.h"
#include "lapack/routines.h"
#include "lapack/system_cost.h"
#include "lapack/tall.h"

#include <float.h>
#include <math.h>

enum { X, LDX, ROWS, COLS, TOL, RANK, QRAUX };

static const struct module module = {"linpack", {"meeting.cl", "linpack.cl"}, lapack_define, NULL};

static struct view matrix_of(const struct lapack_call *call)
{
    return lapack_matrix(call, X, lapack_integer(call, ROWS), lapack_integer(call, COLS));
}

/* The CPU's version has only level-1 calls, which one core runs at an eighth of a product's speed.
 */
static bool describe(const struct lapack_call *call, struct lapack_work *work)
{
    const struct view x = matrix_of(call);
    if (call->precision != DOUBLE || !lapack_matrix_is_valid(x) || is_wide(x))
        return false;
    *work = (struct lapack_work){
        .m = x.rows.end, .n = x.cols.end, .transfer_bytes = 2 * (double)view_bytes(&x)};
    add_qr_cost(call, work->m, work->n, work);
    work->cpu_flops = serial_flops(call, 8 * work->device_flops);
    return true;
}

/* R has the routine in double precision only. */
static bool prepare(struct device *device, enum precision precision)
{
    return precision != DOUBLE ||
           (qr_prepare(device, DOUBLE) && device_prepare(device, &module, DOUBLE));
}

static enum outcome run(struct device *device, const struct lapack_call *call)
{
    const struct view host = matrix_of(call);
    const int64_t m = host.rows.end, n = host.cols.end;
    const double tolerance = lapack_real(call, TOL);
    if (!isfinite(tolerance) || tolerance < 0 || !can_reflect_lines(host))
        return OUTCOME_DECLINED;
    struct job job = job_begin(device);
    const struct device_matrix qraux = device_allocate(device, DOUBLE, n, 1);
    const struct device_matrix a = upload_tall(&job, host, 0);
    job_set_aside(&job, host);
    const struct reflectors q = qr_factor(&job, a, n);
    /* The margin leaves the CPU to decide wherever rounding could. */
    const double with_margin = 1.01 * tolerance + 8 * sqrt((double)m) * DBL_EPSILON;
    device_launch(
        device,
        (struct kernel_launch){&module, DOUBLE, "to_linpack_form", {n, 1}, {job.choice.group, 1}},
        ARGUMENTS(writes(a), int_argument(m), reads(q.tau), writes(qraux),
                  real_argument(with_margin), meeting_status(&job)));
    job_download(&job, host, a);
    job_download(&job, view_of_array(call->arguments[QRAUX], DOUBLE, n, 1), qraux);
    const enum outcome outcome = job_end(&job);
    if (outcome == OUTCOME_DONE)
        lapack_set_integer(call, RANK, n);
    return outcome;
}

const struct lapack_routine lapack_qrdc2 = {"qrdc2", "none", describe, prepare, run};
