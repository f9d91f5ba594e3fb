/* geqrf, orgqr and ormqr, and their complex forms. */
#include "base/arithmetic.h"
#include "lapack/arguments.h"
#include "lapack/householder_qr.h"
#include "lapack/orthogonal_cost.h"
#include "lapack/routines.h"
#include "lapack/tall.h"

enum { GEQRF_M, GEQRF_N, GEQRF_A, GEQRF_LDA, GEQRF_TAU, GEQRF_WORK };
enum { ORGQR_M, ORGQR_N, ORGQR_K, ORGQR_A, ORGQR_LDA, ORGQR_TAU, ORGQR_WORK };
enum {
    ORMQR_SIDE,
    ORMQR_TRANS,
    ORMQR_M,
    ORMQR_N,
    ORMQR_K,
    ORMQR_A,
    ORMQR_LDA,
    ORMQR_TAU,
    ORMQR_C,
    ORMQR_LDC,
    ORMQR_WORK
};

/* The block size behind the best lwork of LAPACK's own routines. */
enum { LAPACK_BLOCK = 32 };

static struct view sized_matrix(const struct lapack_call *call, int at, int m_at)
{
    return lapack_matrix(call, at, lapack_integer(call, m_at), lapack_integer(call, m_at + 1));
}

/* In all three routines, lwork and info follow work. */
static enum outcome finish(struct job *job, const struct lapack_call *call, int work_at,
                           int64_t least_work)
{
    const enum outcome outcome = job_end(job);
    if (outcome == OUTCOME_DONE) {
        lapack_set_work(call, work_at, call->precision, LAPACK_BLOCK * least_work);
        lapack_set_integer(call, work_at + 2, 0);
    }
    return outcome;
}

/* The vectors at `at` without the R above them, which may be anything. */
static struct view vectors_at(const struct lapack_call *call, int at, int64_t rows, int64_t count)
{
    return lapack_triangle_of(lapack_matrix(call, at, rows, count), LOWER, UNIT_TRIANGULAR);
}

static struct reflectors upload_reflectors(struct job *job, struct view vectors, void *tau)
{
    const enum precision precision = vectors.precision;
    const int64_t count = vectors.cols.end;
    const struct reflectors q = {device_allocate(job->device, precision, vectors.rows.end, count),
                                 device_allocate(job->device, precision, count, 1)};
    job_upload(job, q.tau, view_of_array(tau, precision, count, 1));
    job_upload(job, q.vectors, vectors);
    return q;
}

static bool describe_geqrf(const struct lapack_call *call, struct lapack_work *work)
{
    const struct view a = sized_matrix(call, GEQRF_A, GEQRF_M);
    if (!lapack_matrix_is_valid(a) || lapack_integer(call, GEQRF_WORK + 1) < a.cols.end)
        return false;
    *work = (struct lapack_work){
        .m = a.rows.end, .n = a.cols.end, .transfer_bytes = 2 * (double)view_bytes(&a)};
    add_qr_cost(call, work->m, work->n, work);
    return true;
}

/* Factors some columns, and downloads from the first of them up to column `end`. */
static void factor_columns(struct job *job, const struct lapack_call *call, struct device_matrix a,
                           struct range cols, int64_t end)
{
    const int64_t first = cols.begin;
    if (range_length(cols) == 0)
        return;
    const struct reflectors q = qr_factor(
        job, device_block(a, first, first, a.rows - first, a.cols - first), range_length(cols));
    const struct view host = sized_matrix(call, GEQRF_A, GEQRF_M);
    const struct view tau = view_of_array(call->arguments[GEQRF_TAU], a.precision, cols.end, 1);
    job_download(job, view_part(host, host.rows, (struct range){first, end}),
                 device_columns(a, first, end - first));
    job_download(job, view_part(tau, cols, tau.cols), q.tau);
}

static enum outcome run_geqrf(struct device *device, const struct lapack_call *call)
{
    const struct view host = sized_matrix(call, GEQRF_A, GEQRF_M);
    const int64_t m = host.rows.end, n = host.cols.end, count = smaller(m, n);
    if (!can_reflect_lines(host))
        return OUTCOME_DECLINED;
    struct job job = job_begin(device);
    const struct device_matrix a = allocate_aligned(device, call->precision, m, n);
    job_upload(&job, a, host);
    job_set_aside(&job, host);
    /* Most columns come back while the last ones are factored. */
    const int64_t early = round_down(count * 3 / 4, job.choice.block);
    factor_columns(&job, call, a, (struct range){0, early}, early);
    factor_columns(&job, call, a, (struct range){early, count}, n);
    return finish(&job, call, GEQRF_WORK, n);
}

static bool describe_orgqr(const struct lapack_call *call, struct lapack_work *work)
{
    const struct view a = sized_matrix(call, ORGQR_A, ORGQR_M);
    const int64_t m = a.rows.end, n = a.cols.end, k = lapack_integer(call, ORGQR_K);
    if (!lapack_matrix_is_valid(a) || n > m || k < 1 || k > n ||
        lapack_integer(call, ORGQR_WORK + 1) < n)
        return false;
    *work =
        (struct lapack_work){.m = m, .n = n, .k = k, .transfer_bytes = 2 * (double)view_bytes(&a)};
    add_reflector_cost(call, m, k, n - k / 2, work);
    return true;
}

static enum outcome run_orgqr(struct device *device, const struct lapack_call *call)
{
    const struct view host = sized_matrix(call, ORGQR_A, ORGQR_M);
    const int64_t m = host.rows.end, n = host.cols.end, k = lapack_integer(call, ORGQR_K);
    struct job job = job_begin(device);
    const struct device_matrix formed = device_allocate(device, call->precision, m, n);
    const struct reflectors q =
        upload_reflectors(&job, vectors_at(call, ORGQR_A, m, k), call->arguments[ORGQR_TAU]);
    job_set_aside(&job, lapack_matrix(call, ORGQR_A, m, k));
    reflectors_form(device, q, formed);
    job_download(&job, host, formed);
    return finish(&job, call, ORGQR_WORK, n);
}

struct ormqr {
    enum side side;
    struct view vectors, c;
    int64_t others; /* the size of c that Q leaves alone */
};

static struct ormqr read_ormqr(const struct lapack_call *call)
{
    const struct view c = sized_matrix(call, ORMQR_C, ORMQR_M);
    const bool is_left = lapack_flag(call, ORMQR_SIDE) == 'L';
    return (struct ormqr){
        is_left ? LEFT : RIGHT,
        vectors_at(call, ORMQR_A, is_left ? c.rows.end : c.cols.end, lapack_integer(call, ORMQR_K)),
        c, is_left ? c.cols.end : c.rows.end};
}

static bool describe_ormqr(const struct lapack_call *call, struct lapack_work *work)
{
    const struct ormqr ormqr = read_ormqr(call);
    if (!lapack_flag_is(call, ORMQR_SIDE, "LR") ||
        !lapack_flag_is(call, ORMQR_TRANS, is_complex(call->precision) ? "NC" : "NT") ||
        !lapack_matrix_is_valid(ormqr.c) || !lapack_matrix_is_valid(ormqr.vectors) ||
        is_wide(ormqr.vectors) || lapack_integer(call, ORMQR_WORK + 1) < ormqr.others)
        return false;
    *work = (struct lapack_work){.m = ormqr.c.rows.end,
                                 .n = ormqr.c.cols.end,
                                 .k = ormqr.vectors.cols.end,
                                 .transfer_bytes = (double)view_bytes(&ormqr.vectors) +
                                                   2 * (double)view_bytes(&ormqr.c)};
    add_reflector_cost(call, ormqr.vectors.rows.end, work->k, ormqr.others, work);
    return true;
}

static enum outcome run_ormqr(struct device *device, const struct lapack_call *call)
{
    const struct ormqr ormqr = read_ormqr(call);
    struct job job = job_begin(device);
    const struct device_matrix c =
        device_allocate(device, call->precision, ormqr.c.rows.end, ormqr.c.cols.end);
    job_upload(&job, c, ormqr.c);
    const struct reflectors q = upload_reflectors(&job, ormqr.vectors, call->arguments[ORMQR_TAU]);
    job_set_aside(&job, ormqr.c);
    reflectors_apply(device, ormqr.side,
                     lapack_flag(call, ORMQR_TRANS) == 'N' ? APPLY_Q : APPLY_Q_ADJOINT, q, c);
    job_download(&job, ormqr.c, c);
    return finish(&job, call, ORMQR_WORK, ormqr.others);
}

const struct lapack_routine lapack_geqrf = {"geqrf", "geqrf", describe_geqrf, qr_prepare,
                                            run_geqrf};
const struct lapack_routine lapack_orgqr = {"orgqr", "ungqr", describe_orgqr, reflectors_prepare,
                                            run_orgqr};
const struct lapack_routine lapack_ormqr = {"ormqr", "unmqr", describe_ormqr, reflectors_prepare,
                                            run_ormqr};
