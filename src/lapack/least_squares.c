/* gels and gelsd. Both factor the tall form F = Q R of their matrix. A system in F is solved by
   R x = Q' b, and one in F' by R' y = b and x = Q y. */
#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"
#include "lapack/arguments.h"
#include "lapack/householder_qr.h"
#include "lapack/orthogonal_cost.h"
#include "lapack/routines.h"
#include "lapack/screen.h"
#include "lapack/svd.h"
#include "lapack/tall.h"
#include "lapack/workspace.h"

#include <float.h>
#include <math.h>

/* The arguments that both have, counted from m. */
enum { M, N, NRHS, A, LDA, B, LDB };
enum { GELS_TRANS, GELS_M, GELS_WORK = GELS_M + LDB + 1, GELS_LWORK, GELS_INFO };
enum { GELSD_M, GELSD_S = LDB + 1, GELSD_RCOND, GELSD_RANK, GELSD_WORK, GELSD_LWORK };

/* The block size behind the best lwork of LAPACK's own gels. */
enum { GELS_BLOCK = 32 };

struct problem {
    struct view a;
    struct view b, x; /* the rows of the same array that are read, and those that are written */
    int64_t order;    /* of R */
    bool is_overdetermined; /* whether the system is in F */
};

/* The problem on the device. */
struct factored {
    struct reflectors q;
    struct device_matrix r;
    struct device_matrix x, top; /* `top` is its first rows, one for each of R's */
};

static struct problem read_problem(const struct lapack_call *call, int m_at, bool is_adjoint)
{
    const int64_t m = lapack_integer(call, m_at + M), n = lapack_integer(call, m_at + N);
    const int64_t nrhs = lapack_integer(call, m_at + NRHS);
    return (struct problem){.a = lapack_matrix(call, m_at + A, m, n),
                            .b = lapack_matrix(call, m_at + B, is_adjoint ? n : m, nrhs),
                            .x = lapack_matrix(call, m_at + B, larger(m, n), nrhs),
                            .order = smaller(m, n),
                            .is_overdetermined = (m < n) == is_adjoint};
}

static bool describe(const struct lapack_call *call, const struct problem *problem,
                     struct lapack_work *work)
{
    if (!lapack_matrix_is_valid(problem->a) || !lapack_matrix_is_valid(problem->x))
        return false;
    *work = (struct lapack_work){.m = problem->a.rows.end,
                                 .n = problem->a.cols.end,
                                 .k = problem->x.cols.end,
                                 .transfer_bytes = (double)view_bytes(&problem->a) +
                                                   2 * (double)view_bytes(&problem->x)};
    add_qr_cost(call, problem->x.rows.end, problem->order, work);
    add_reflector_cost(call, problem->x.rows.end, problem->order, work->k, work);
    return true;
}

/* b stands beside F, where the factorisation can multiply it by Q' in passing. */
static struct device_matrix upload(struct job *job, const struct problem *problem)
{
    const int64_t nrhs = problem->x.cols.end, given = problem->b.rows.end;
    const struct device_matrix both = upload_tall(job, problem->a, nrhs);
    job_upload(job, device_block(both, 0, problem->order, given, nrhs), problem->b);
    device_fill(job->device, 0, 0,
                device_block(both, given, problem->order, both.rows - given, nrhs));
    job_set_aside(job, problem->b);
    return both;
}

static struct factored factor(struct job *job, const struct problem *problem,
                              struct device_matrix both)
{
    const int64_t n = problem->order;
    const struct device_matrix x = device_columns(both, n, both.cols - n);
    return (struct factored){
        qr_factor(job, problem->is_overdetermined ? both : device_columns(both, 0, n), n),
        device_block(both, 0, 0, n, n), x, device_rows(x, 0, n)};
}

/* A zero on R's diagonal gives an Inf or a NaN, which declines the job. */
static void solve_full_rank(struct job *job, const struct problem *problem,
                            const struct factored *factored)
{
    const bool in_r = problem->is_overdetermined;
    device_trsm(job->device, LEFT, in_r ? UPPER : LOWER, TRIANGULAR,
                in_r ? factored->r : device_adjoint(factored->r), factored->top);
}

static void download_solution(struct job *job, const struct problem *problem,
                              const struct factored *factored)
{
    if (!problem->is_overdetermined)
        reflectors_apply(job->device, LEFT, APPLY_Q, factored->q, factored->x);
    job_download(job, problem->x, factored->x);
}

static struct problem gels_problem(const struct lapack_call *call)
{
    return read_problem(call, GELS_M, lapack_flag(call, GELS_TRANS) != 'N');
}

static bool describe_gels(const struct lapack_call *call, struct lapack_work *work)
{
    const struct problem problem = gels_problem(call);
    if (!lapack_flag_is(call, GELS_TRANS, is_complex(call->precision) ? "NC" : "NT") ||
        !describe(call, &problem, work))
        return false;
    work->transfer_bytes += (double)view_bytes(&problem.a);
    return lapack_integer(call, GELS_LWORK) >= problem.order + larger(problem.order, work->k);
}

/* The LQ factorisation that LAPACK leaves in a wide matrix is the adjoint of its tall form's QR. */
static enum outcome run_gels(struct device *device, const struct lapack_call *call)
{
    const struct problem problem = gels_problem(call);
    const struct view a = problem.a;
    if (!can_reflect_matrix(a) || !can_reflect_lines(a) || !lapack_has_ordinary_scale(problem.b))
        return OUTCOME_DECLINED;
    struct job job = job_begin(device);
    const struct device_matrix both = upload(&job, &problem);
    job_set_aside(&job, a);
    const struct factored factored = factor(&job, &problem, both);
    solve_full_rank(&job, &problem, &factored);
    download_solution(&job, &problem, &factored);
    download_oriented(&job, a, factored.q.vectors, is_wide(a));
    const enum outcome outcome = job_end(&job);
    if (outcome == OUTCOME_DONE) {
        lapack_set_work(call, GELS_WORK, call->precision,
                        problem.order + GELS_BLOCK * larger(problem.order, problem.x.cols.end));
        lapack_set_integer(call, GELS_INFO, 0);
    }
    return outcome;
}

static bool describe_gelsd(const struct lapack_call *call, struct lapack_work *work)
{
    const struct problem problem = read_problem(call, GELSD_M, false);
    if (!describe(call, &problem, work) || lapack_integer(call, GELSD_LWORK) < 1)
        return false;
    add_singular_value_cost(call, problem.order, problem.order, work);
    return true;
}

/* How many of the singular values count. Returns 0 if underflow may have spoilt one of them. */
static int64_t count_rank(const struct lapack_call *call, const struct view *values)
{
    const double unit = (values->precision == DOUBLE ? DBL_EPSILON : FLT_EPSILON) / 2;
    const double given = lapack_real(call, GELSD_RCOND);
    const double rcond = given > 0 && given < 1 ? given : unit;
    const double cut = rcond * scalar_load(values->precision, values->origin).real;
    int64_t rank = 0;
    while (rank < values->rows.end &&
           scalar_load(values->precision, view_address(values, rank, 0)).real > cut)
        rank++;
    const int64_t last = smaller(rank, values->rows.end - 1);
    const double decisive =
        fmax(cut, scalar_load(values->precision, view_address(values, last, 0)).real);
    return decisive >= unit * least_reflected(values->precision) ? rank : 0;
}

/* With R = U S V', multiplies by V S^+ U', or by its adjoint for a system in F'. */
static void solve_low_rank(struct job *job, const struct problem *problem,
                           const struct factored *factored, const struct svd *svd, int64_t rank)
{
    struct device *const device = job->device;
    const struct device_matrix top = factored->top;
    const struct device_matrix u = device_allocate(device, top.precision, top.rows, top.rows);
    const struct device_matrix v = device_allocate(device, top.precision, top.rows, top.rows);
    const struct device_matrix inner = device_allocate(device, top.precision, rank, top.cols);
    svd_vectors(job, svd, u, v);
    device_gemm(device, 1,
                device_adjoint(device_columns(problem->is_overdetermined ? u : v, 0, rank)), top, 0,
                inner);
    svd_divide(job, svd, inner);
    device_gemm(device, 1, device_columns(problem->is_overdetermined ? v : u, 0, rank), inner, 0,
                top);
}

static enum outcome run_gelsd(struct device *device, const struct lapack_call *call)
{
    const struct problem problem = read_problem(call, GELSD_M, false);
    const int64_t n = problem.order;
    if (isnan(lapack_real(call, GELSD_RCOND)) || !can_reflect_matrix(problem.a) ||
        !lapack_has_ordinary_scale(problem.b) ||
        !workspace_is_enough(call, is_complex(call->precision) ? 15 : 14, 0, GELSD_WORK, INT64_MAX))
        return OUTCOME_DECLINED;
    const struct view values =
        view_of_array(call->arguments[GELSD_S], real_precision(call->precision), n, 1);
    struct job job = job_begin(device);
    const struct device_matrix r = allocate_aligned(device, call->precision, n, n);
    const struct factored factored = factor(&job, &problem, upload(&job, &problem));
    device_expand(device, UPPER, TRIANGULAR, factored.r, r);
    const struct svd svd = svd_values(&job, r);
    const bool has_values = job_check(&job) && device_read(device, values.origin, svd.values);
    const int64_t rank = has_values ? count_rank(call, &values) : 0;
    if (rank == 0)
        device_decline(device);
    else if (rank == n)
        solve_full_rank(&job, &problem, &factored);
    else
        solve_low_rank(&job, &problem, &factored, &svd, rank);
    download_solution(&job, &problem, &factored);
    const enum outcome outcome = job_end(&job);
    if (outcome == OUTCOME_DONE)
        lapack_set_integer(call, GELSD_RANK, rank);
    return outcome;
}

const struct lapack_routine lapack_gels = {"gels", "gels", describe_gels, qr_prepare, run_gels};
const struct lapack_routine lapack_gelsd = {"gelsd", "gelsd", describe_gelsd, svd_prepare,
                                            run_gelsd};
