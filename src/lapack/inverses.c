/* getri, potri and trtri: inverses from factors. */
#include "lapack/inverse.h"
#include "lapack/lu.h"
#include "lapack/routines.h"
#include "lapack/system_cost.h"
#include "lapack/transposed.h"

enum { GETRI_N, GETRI_A, GETRI_LDA, GETRI_IPIV, GETRI_WORK, GETRI_LWORK, GETRI_INFO };
enum { POTRI_UPLO, POTRI_N, POTRI_A, POTRI_LDA, POTRI_INFO };
enum { TRTRI_UPLO, TRTRI_DIAG, TRTRI_N, TRTRI_A, TRTRI_LDA, TRTRI_INFO };

/* The block size behind the best lwork of LAPACK's own getri. */
enum { GETRI_BLOCK = 64 };

static struct system getri_system(const struct lapack_call *call)
{
    struct system system = system_of_factors(call, LU_FACTORS, GETRI_N, GETRI_A, false);
    system.pivots_at = GETRI_IPIV;
    return system;
}

static struct system potri_system(const struct lapack_call *call)
{
    return system_of_factors(call, CHOLESKY_FACTOR, POTRI_N, POTRI_A, false);
}

static struct system trtri_system(const struct lapack_call *call)
{
    return system_of_factors(call, ONE_TRIANGLE, TRTRI_N, TRTRI_A,
                             lapack_flag(call, TRTRI_DIAG) == 'U');
}

/* The inverse takes `sixths` n^3 / 6 multiply-adds, which CPU libraries do at about half the speed
   of a product. */
static bool describe(struct system system, double sixths, struct lapack_work *work)
{
    if (!system_describe(&system, false, work))
        return false;
    const double n = (double)work->n;
    add_products(system.call, sixths * n * n * n / 6, work);
    work->cpu_flops = 1.5 * work->cpu_flops + serial_flops(system.call, 25 * sixths * n * n);
    work->transfer_bytes *= 2;
    work->steps += n / 16;
    return true;
}

static bool describe_getri(const struct lapack_call *call, struct lapack_work *work)
{
    return describe(getri_system(call), 4, work) && lapack_integer(call, GETRI_LWORK) >= work->n;
}

static bool describe_potri(const struct lapack_call *call, struct lapack_work *work)
{
    return describe(potri_system(call), 2, work);
}

static bool describe_trtri(const struct lapack_call *call, struct lapack_work *work)
{
    return lapack_flag_is(call, TRTRI_DIAG, "NU") && describe(trtri_system(call), 1, work);
}

/* Returns the matrix that holds the inverse: `work`, or the factors' own. */
static struct device_matrix invert(struct job *job, const struct system *system,
                                   struct device_system factors, struct device_matrix work)
{
    if (system->factors == CHOLESKY_FACTOR) {
        cholesky_invert(job, system->a.stored, factors.a, work);
        return factors.a;
    }
    if (system->factors == ONE_TRIANGLE) {
        triangle_invert(job, system->a.stored, system->a.structure, factors.a, work);
        return work;
    }
    triangle_invert(job, UPPER, TRIANGULAR, factors.a, work);
    device_trsm(job->device, RIGHT, LOWER, UNIT_TRIANGULAR, factors.a, work);
    lu_interchange(job, device_transpose(work), factors.pivots, 0, true);
    return work;
}

static enum outcome run(struct device *device, struct system system, int info_at)
{
    const int64_t n = system.a.cols.end;
    if (!system_is_ordinary(&system))
        return OUTCOME_DECLINED;
    if (!system_fits(device, &system, n * n))
        return OUTCOME_SHORT_OF_MEMORY;
    struct job job = job_begin(device);
    const struct device_matrix work = device_allocate(device, system.a.precision, n, n);
    const struct device_system factors = system_upload(&job, &system);
    job_set_aside(&job, system.a);
    /* Rounding can leave an imaginary part on the diagonal, which such a download clears. */
    const struct view output = system.factors == CHOLESKY_FACTOR
                                   ? lapack_triangle_of(system.a, system.a.stored, HERMITIAN)
                                   : system.a;
    job_download(&job, output, invert(&job, &system, factors, work));
    const enum outcome outcome = job_end(&job);
    if (outcome == OUTCOME_DONE)
        lapack_set_integer(system.call, info_at, 0);
    return outcome;
}

static enum outcome run_getri(struct device *device, const struct lapack_call *call)
{
    const enum outcome outcome = run(device, getri_system(call), GETRI_INFO);
    if (outcome == OUTCOME_DONE)
        lapack_set_work(call, GETRI_WORK, call->precision,
                        GETRI_BLOCK * lapack_integer(call, GETRI_N));
    return outcome;
}

static enum outcome run_potri(struct device *device, const struct lapack_call *call)
{
    const struct system system = potri_system(call);
    const struct view *const a = &system.a;
    /* No potrf leaves a complex diagonal, and libraries differ in what they make of one. */
    for (int64_t i = 0; i < a->cols.end; i++)
        if (scalar_load(a->precision, view_address(a, i, i)).imaginary != 0)
            return OUTCOME_DECLINED;
    return run(device, system, POTRI_INFO);
}

static enum outcome run_trtri(struct device *device, const struct lapack_call *call)
{
    return run(device, trtri_system(call), TRTRI_INFO);
}

const struct lapack_routine lapack_getri = {"getri", "getri", describe_getri, lu_prepare,
                                            run_getri};
const struct lapack_routine lapack_potri = {"potri", "potri", describe_potri, device_prepare_blas,
                                            run_potri};
const struct lapack_routine lapack_trtri = {"trtri", "trtri", describe_trtri, device_prepare_blas,
                                            run_trtri};
