/* getrf, getrs, gesv, potrf, potrs, posv and trtrs: their arguments, as a system. */
#include "lapack/cholesky.h"
#include "lapack/halving.h"
#include "lapack/lu.h"
#include "lapack/routines.h"
#include "lapack/system_cost.h"

/* The positions of a routine's arguments. Only `m`, `n`, `uplo` and `trans` can be the first, so 0
   marks any other as absent. */
struct signature {
    const struct lapack_routine *routine;
    enum factors factors;
    bool must_factor, has_trans;
    int trans, diag, m, n, nrhs, a, pivots, b, info;
};

static const struct signature signatures[] = {
    {&lapack_getrf, LU_FACTORS, true, .m = 0, .n = 1, .a = 2, .pivots = 4, .info = 5},
    {&lapack_getrs, LU_FACTORS, false, true, .trans = 0, .m = 1, .n = 1, .nrhs = 2, .a = 3,
     .pivots = 5, .b = 6, .info = 8},
    {&lapack_gesv, LU_FACTORS, true, .m = 0, .n = 0, .nrhs = 1, .a = 2, .pivots = 4, .b = 5,
     .info = 7},
    {&lapack_potrf, CHOLESKY_FACTOR, true, .m = 1, .n = 1, .a = 2, .info = 4},
    {&lapack_potrs, CHOLESKY_FACTOR, false, .m = 1, .n = 1, .nrhs = 2, .a = 3, .b = 5, .info = 7},
    {&lapack_posv, CHOLESKY_FACTOR, true, .m = 1, .n = 1, .nrhs = 2, .a = 3, .b = 5, .info = 7},
    {&lapack_trtrs, ONE_TRIANGLE, false, true, .trans = 1, .diag = 2, .m = 3, .n = 3, .nrhs = 4,
     .a = 5, .b = 7, .info = 9},
};

static const struct signature *signature_of(const struct lapack_call *call)
{
    const struct signature *signature = signatures;
    while (signature->routine != call->routine)
        signature++;
    return signature;
}

static struct system system_of(const struct lapack_call *call, const struct signature *at)
{
    const bool is_unit = at->diag && lapack_flag(call, at->diag) == 'U';
    struct system system = system_of_factors(call, at->factors, at->n, at->a, is_unit);
    system.must_factor = at->must_factor;
    system.pivots_at = at->pivots;
    system.a.rows.end = lapack_integer(call, at->m);
    /* potrf ignores the imaginary parts of the diagonal, and staging then clears them. */
    if (at->must_factor && at->factors == CHOLESKY_FACTOR && is_complex(call->precision))
        system.a.structure = HERMITIAN;
    if (at->has_trans)
        system.trans = lapack_flag(call, at->trans);
    if (at->b)
        system.b = lapack_matrix(call, at->b, system.a.rows.end, lapack_integer(call, at->nrhs));
    return system;
}

static bool describe(const struct lapack_call *call, struct lapack_work *work)
{
    const struct signature *const at = signature_of(call);
    const struct system system = system_of(call, at);
    return (!at->has_trans || lapack_flag_is(call, at->trans, "NTC")) &&
           (!at->diag || lapack_flag_is(call, at->diag, "NU")) &&
           system_describe(&system, at->b != 0, work);
}

static enum outcome run(struct device *device, const struct lapack_call *call)
{
    const struct signature *const at = signature_of(call);
    const struct system system = system_of(call, at);
    return system_run(device, &system, at->info);
}

const struct lapack_routine lapack_getrf = {"getrf", "getrf", describe, lu_prepare, run};
const struct lapack_routine lapack_getrs = {"getrs", "getrs", describe, lu_prepare, run};
const struct lapack_routine lapack_gesv = {"gesv", "gesv", describe, lu_prepare, run};
const struct lapack_routine lapack_potrf = {"potrf", "potrf", describe, cholesky_prepare, run};
const struct lapack_routine lapack_potrs = {"potrs", "potrs", describe, device_prepare_blas, run};
const struct lapack_routine lapack_posv = {"posv", "posv", describe, cholesky_prepare, run};
const struct lapack_routine lapack_trtrs = {"trtrs", "trtrs", describe, device_prepare_blas, run};
