/* gesdd and gesvd. */
#include "base/arithmetic.h"
#include "device/transfer.h"
#include "lapack/arguments.h"
#include "lapack/grading.h"
#include "lapack/orthogonal_cost.h"
#include "lapack/routines.h"
#include "lapack/svd.h"
#include "lapack/tall.h"
#include "lapack/workspace.h"

/* The arguments that follow the jobs, of which gesdd has one and gesvd two. */
enum { M, N, A, LDA, S, U, LDU, VT, LDVT, WORK, LWORK };

struct request {
    int strings;       /* the number of jobs */
    char u_job, v_job; /* as gesvd takes them */
    struct view a, values;
    struct view u, vt;  /* where they go, which may be A's place; empty if they are not wanted */
    int64_t rows, cols; /* of the tall form */
};

static bool is_gesvd(const struct request *request)
{
    return request->strings == 2;
}

/* How many vectors a job asks for, of the `all` that there are. */
static int64_t vector_count(char job, int64_t all, int64_t least)
{
    return job == 'A' ? all : job == 'N' ? 0 : least;
}

static struct request read_request(const struct lapack_call *call)
{
    const int at = call->routine == &lapack_gesvd ? 2 : 1;
    const int64_t m = lapack_integer(call, at + M), n = lapack_integer(call, at + N);
    const int64_t least = smaller(m, n);
    char u_job = lapack_flag(call, 0), v_job = lapack_flag(call, at - 1);
    if (at == 1 && u_job == 'O')
        *(m < n ? &u_job : &v_job) = 'S';
    return (struct request){
        .strings = at,
        .u_job = u_job,
        .v_job = v_job,
        .a = lapack_matrix(call, at + A, m, n),
        .values = view_of_array(call->arguments[at + S], real_precision(call->precision), least, 1),
        .u = lapack_matrix(call, at + (u_job == 'O' ? A : U), m, vector_count(u_job, m, least)),
        .vt = lapack_matrix(call, at + (v_job == 'O' ? A : VT), vector_count(v_job, n, least), n),
        .rows = larger(m, n),
        .cols = least};
}

/* The columns that are wanted of the tall form's U, and of its V. */
static int64_t wanted(const struct request *request, enum side side)
{
    return (side == LEFT) == is_wide(request->a) ? request->vt.rows.end : request->u.cols.end;
}

static bool wants_vectors(const struct request *request)
{
    return request->u_job != 'N' || request->v_job != 'N';
}

static bool is_valid(const struct lapack_call *call, const struct request *request)
{
    const int at = request->strings;
    return lapack_flag_is(call, 0, "ASON") && lapack_flag_is(call, at - 1, "ASON") &&
           (request->u_job != 'O' || request->v_job != 'O') && lapack_matrix_is_valid(request->a) &&
           (request->u_job == 'N' || lapack_matrix_is_valid(request->u)) &&
           (request->v_job == 'N' || lapack_matrix_is_valid(request->vt)) &&
           lapack_integer(call, at + LDU) >= 1 && lapack_integer(call, at + LDVT) >= 1 &&
           lapack_integer(call, at + LWORK) >= 1;
}

static bool describe(const struct lapack_call *call, struct lapack_work *work)
{
    const struct request request = read_request(call);
    if (!is_valid(call, &request))
        return false;
    const int64_t m = request.rows, n = request.cols;
    *work = (struct lapack_work){.m = request.a.rows.end,
                                 .n = request.a.cols.end,
                                 .transfer_bytes = (double)view_bytes(&request.a) +
                                                   (double)view_bytes(&request.u) +
                                                   (double)view_bytes(&request.vt)};
    add_singular_value_cost(call, m, n, work);
    if (!wants_vectors(&request))
        return true;
    add_singular_vector_cost(call, n, work);
    add_reflector_cost(call, m, n, wanted(&request, LEFT), work);
    add_reflector_cost(call, n, n, wanted(&request, RIGHT), work);
    if (is_gesvd(&request))
        add_rotation_cost(call, n, (request.u_job != 'N') + (request.v_job != 'N'), work);
    return true;
}

/* The lwork that LAPACK's documentation says is enough. */
static int64_t documented_work(const struct request *request)
{
    const int64_t m = request->rows, n = request->cols;
    const bool overwrites = request->u_job == 'O' || request->v_job == 'O';
    if (is_complex(request->a.precision)) {
        if (is_gesvd(request) || !wants_vectors(request))
            return 2 * n + m;
        return (overwrites ? 2 : 1) * n * n + 2 * n + m;
    }
    if (is_gesvd(request))
        return larger(3 * n + m, 5 * n);
    if (!wants_vectors(request))
        return 3 * n + larger(m, 7 * n);
    return (overwrites ? 5 : 4) * n * n + 6 * n + m;
}

/* The vectors' memory is needed late, so a job that would run short is not begun. */
static bool fits(const struct device *device, const struct request *request)
{
    const enum precision precision = request->a.precision;
    const int64_t m = request->rows, n = request->cols, u = m * wanted(request, LEFT);
    return !wants_vectors(request) ||
           elements_fit(device, precision, m * n + 2 * n * n + u + svd_vectors_room(precision, n),
                        larger(u, 2 * n * n / reals_per_element(precision)));
}

static void find_vectors(struct job *job, const struct request *request, const struct svd *svd)
{
    const bool wide = is_wide(request->a);
    struct device_matrix sides[SIDE_COUNT] = {0};
    for (enum side side = LEFT; side < SIDE_COUNT; side++)
        if (wanted(request, side) > 0)
            sides[side] = device_allocate(job->device, request->a.precision,
                                          side == LEFT ? request->rows : request->cols,
                                          wanted(request, side));
    svd_vectors(job, svd, sides[LEFT], sides[RIGHT]);
    download_oriented(job, request->vt, sides[wide ? LEFT : RIGHT], true);
    download_oriented(job, request->u, sides[wide ? RIGHT : LEFT], false);
}

/* A is left as it came unless a job asks for vectors there. */
static enum outcome run(struct device *device, const struct lapack_call *call)
{
    const struct request request = read_request(call);
    if (!fits(device, &request))
        return OUTCOME_SHORT_OF_MEMORY;
    if (!can_reflect_matrix(request.a) ||
        !workspace_is_enough(call, is_complex(call->precision) ? 15 : 14, request.strings,
                             request.strings + WORK, documented_work(&request)))
        return OUTCOME_DECLINED;
    struct job job = job_begin(device);
    const struct device_matrix a = upload_tall(&job, request.a, 0);
    if (request.u_job == 'O' || request.v_job == 'O')
        job_set_aside(&job, request.a);
    else if (wants_vectors(&request))
        device_expect_output(
            device, view_bytes(&request.u) >= view_bytes(&request.vt) ? request.u : request.vt);
    const struct svd svd = svd_values(&job, a);
    if (is_gesvd(&request) && job_check(&job) &&
        device_read(device, request.values.origin, svd.values) &&
        !matches_gesvd(request.a, request.values, wants_vectors(&request)))
        device_decline(device);
    if (wants_vectors(&request))
        find_vectors(&job, &request, &svd);
    job_download(&job, request.values, svd.values);
    return job_end(&job);
}

const struct lapack_routine lapack_gesdd = {"gesdd", "gesdd", describe, svd_prepare, run};
const struct lapack_routine lapack_gesvd = {"gesvd", "gesvd", describe, svd_prepare, run};
