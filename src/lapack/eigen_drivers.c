/* syev, syevd, syevr, sygv and sygvd, and their complex forms. They differ only in their arguments
   and workspace. */
#include "base/arithmetic.h"
#include "lapack/arguments.h"
#include "lapack/cholesky.h"
#include "lapack/hermitian_eigen.h"
#include "lapack/routines.h"
#include "lapack/system_cost.h"

enum { SYEV_JOBZ, SYEV_UPLO, SYEV_N, SYEV_A, SYEV_LDA, SYEV_W };
enum { SYGV_ITYPE, SYGV_JOBZ, SYGV_UPLO, SYGV_N, SYGV_A, SYGV_LDA, SYGV_B, SYGV_LDB, SYGV_W };
enum {
    SYEVR_JOBZ,
    SYEVR_RANGE,
    SYEVR_UPLO,
    SYEVR_N,
    SYEVR_A,
    SYEVR_LDA,
    SYEVR_VL,
    SYEVR_VU,
    SYEVR_IL,
    SYEVR_IU,
    SYEVR_ABSTOL,
    SYEVR_M,
    SYEVR_W,
    SYEVR_Z,
    SYEVR_LDZ,
    SYEVR_ISUPPZ
};

/* The block size behind the best lwork of LAPACK's own drivers. */
enum { SYTRD_BLOCK = 32 };

/* The last arguments are work and lwork; rwork in a complex routine; and info. Where `iwork` is not
   0, lrwork follows rwork, and iwork and liwork come before info. */
struct workspace {
    int at;
    int64_t work, rwork, iwork; /* the least sizes */
};

struct driver {
    bool is_valid;
    struct eigenproblem problem;
    struct workspace workspace;
};

/* In every driver n and a follow uplo. The vectors replace a. */
static struct driver read_common(const struct lapack_call *call, int jobz_at, int uplo_at, int w_at)
{
    const int64_t n = lapack_integer(call, uplo_at + 1);
    const struct view a = lapack_triangle_of(lapack_matrix(call, uplo_at + 2, n, n),
                                             lapack_triangle(call, uplo_at), HERMITIAN);
    const int64_t count = lapack_flag(call, jobz_at) == 'V' ? n : 0;
    return (struct driver){.is_valid = lapack_flag_is(call, jobz_at, "NV") && a.stored != WHOLE &&
                                       lapack_matrix_is_valid(a),
                           .problem = {.a = a,
                                       .values = call->arguments[w_at],
                                       .vectors = lapack_matrix(call, uplo_at + 2, n, count),
                                       .wanted = {0, n}},
                           .workspace.at = w_at + 1};
}

static struct driver read_sygv(const struct lapack_call *call)
{
    struct driver driver = read_common(call, SYGV_JOBZ, SYGV_UPLO, SYGV_W);
    const struct view *const a = &driver.problem.a;
    const int64_t itype = lapack_integer(call, SYGV_ITYPE), n = a->cols.end;
    driver.problem.form = (enum eigen_form)clamp(itype, A_X_IS_LAMBDA_B_X, B_A_X_IS_LAMBDA_X);
    driver.problem.b =
        lapack_triangle_of(lapack_matrix(call, SYGV_B, n, n), a->stored, a->structure);
    driver.is_valid &= driver.problem.form == itype && lapack_matrix_is_valid(driver.problem.b);
    return driver;
}

static struct driver read_syevr(const struct lapack_call *call)
{
    struct driver driver = read_common(call, SYEVR_JOBZ, SYEVR_UPLO, SYEVR_W);
    struct eigenproblem *const problem = &driver.problem;
    const int64_t n = problem->a.cols.end;
    const char range = lapack_flag(call, SYEVR_RANGE);
    driver.workspace.at = SYEVR_ISUPPZ + 1;
    problem->vectors = lapack_matrix(call, SYEVR_Z, n, problem->vectors.cols.end);
    driver.is_valid &= problem->vectors.cols.end > 0 ? lapack_matrix_is_valid(problem->vectors)
                                                     : lapack_integer(call, SYEVR_LDZ) >= 1;
    if (range == 'V') {
        problem->has_bounds = true;
        problem->above = lapack_real(call, SYEVR_VL);
        problem->up_to = lapack_real(call, SYEVR_VU);
        driver.is_valid &= problem->above < problem->up_to;
    } else if (range == 'I') {
        const int64_t first = lapack_integer(call, SYEVR_IL), last = lapack_integer(call, SYEVR_IU);
        driver.is_valid &= 1 <= first && first <= last && last <= n;
        problem->wanted = (struct range){larger(first, 1) - 1, larger(last, 1)};
        problem->vectors.cols.end =
            smaller(problem->vectors.cols.end, range_length(problem->wanted));
    } else {
        driver.is_valid &= range == 'A';
    }
    return driver;
}

/* The workspace of a driver whose other arguments are valid. */
static void add_least_sizes(const struct lapack_call *call, struct driver *driver)
{
    const bool is_real = !is_complex(call->precision);
    const int64_t n = driver->problem.a.cols.end;
    const int at = driver->workspace.at;
    if (call->routine == &lapack_syev || call->routine == &lapack_sygv)
        driver->workspace = (struct workspace){at, (is_real ? 3 : 2) * n - 1, 0, 0};
    else if (call->routine == &lapack_syevr)
        driver->workspace = (struct workspace){at, (is_real ? 26 : 2) * n, 24 * n, 10 * n};
    else if (n == 1)
        driver->workspace = (struct workspace){at, 1, 1, 1};
    else if (driver->problem.vectors.cols.end == 0)
        driver->workspace = (struct workspace){at, (is_real ? 2 : 1) * n + 1, n, 1};
    else
        driver->workspace = (struct workspace){at, is_real ? 1 + 6 * n + 2 * n * n : 2 * n + n * n,
                                               1 + 5 * n + 2 * n * n, 3 + 5 * n};
}

static struct driver read_driver(const struct lapack_call *call)
{
    const struct lapack_routine *const routine = call->routine;
    struct driver driver = routine == &lapack_syevr ? read_syevr(call)
                           : routine == &lapack_sygv || routine == &lapack_sygvd
                               ? read_sygv(call)
                               : read_common(call, SYEV_JOBZ, SYEV_UPLO, SYEV_W);
    if (driver.is_valid)
        add_least_sizes(call, &driver);
    return driver;
}

static int iwork_at(const struct lapack_call *call, const struct workspace *workspace)
{
    return workspace->at + (is_complex(call->precision) ? 4 : 2);
}

/* A query gives a size of -1, and so is not enough. */
static bool has_workspace(const struct lapack_call *call, const struct workspace *least)
{
    if (lapack_integer(call, least->at + 1) < least->work)
        return false;
    return !least->iwork ||
           (lapack_integer(call, iwork_at(call, least) + 1) >= least->iwork &&
            (!is_complex(call->precision) || lapack_integer(call, least->at + 3) >= least->rwork));
}

static void report_success(const struct lapack_call *call, const struct workspace *least, int64_t n)
{
    lapack_set_work(call, least->at, call->precision, larger(least->work, (SYTRD_BLOCK + 2) * n));
    if (!least->iwork) {
        lapack_set_integer(call, least->at + 2 + is_complex(call->precision), 0);
        return;
    }
    if (is_complex(call->precision))
        lapack_set_work(call, least->at + 2, real_precision(call->precision), least->rwork);
    lapack_set_integer(call, iwork_at(call, least), least->iwork);
    lapack_set_integer(call, iwork_at(call, least) + 2, 0);
}

/* The vectors are dense, so each one's support is all rows. LAPACK gives supports only where all
   vectors are asked for, and callers size the array accordingly. */
static void report_selection(const struct lapack_call *call, const struct eigenproblem *problem)
{
    const int64_t n = problem->a.cols.end, count = range_length(problem->wanted);
    lapack_set_integer(call, SYEVR_M, count);
    if (problem->vectors.cols.end > 0 && count == n && !problem->has_bounds)
        for (int64_t i = 0; i < 2 * n; i++)
            lapack_set_integer_at(call, SYEVR_ISUPPZ, i, i % 2 ? n : 1);
}

static bool describe(const struct lapack_call *call, struct lapack_work *work)
{
    const struct driver driver = read_driver(call);
    if (!driver.is_valid || !has_workspace(call, &driver.workspace))
        return false;
    eigenproblem_cost(call, &driver.problem, work);
    /* These two find vectors by QR iteration, whose rotations run on one thread. */
    if (call->routine == &lapack_syev || call->routine == &lapack_sygv)
        work->cpu_flops += serial_flops(call, 60 * (double)reals_per_element(call->precision) *
                                                  (double)work->n * (double)(work->n * work->k));
    return true;
}

static bool prepare_generalised(struct device *device, enum precision precision)
{
    return eigenproblem_prepare(device, precision) && cholesky_prepare(device, precision);
}

static enum outcome run(struct device *device, const struct lapack_call *call)
{
    struct driver driver = read_driver(call);
    const enum outcome outcome = eigenproblem_solve(device, &driver.problem);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (call->routine == &lapack_syevr)
        report_selection(call, &driver.problem);
    report_success(call, &driver.workspace, driver.problem.a.cols.end);
    return OUTCOME_DONE;
}

const struct lapack_routine lapack_syev = {"syev", "heev", describe, eigenproblem_prepare, run};
const struct lapack_routine lapack_syevd = {"syevd", "heevd", describe, eigenproblem_prepare, run};
const struct lapack_routine lapack_syevr = {"syevr", "heevr", describe, eigenproblem_prepare, run};
const struct lapack_routine lapack_sygv = {"sygv", "hegv", describe, prepare_generalised, run};
const struct lapack_routine lapack_sygvd = {"sygvd", "hegvd", describe, prepare_generalised, run};
