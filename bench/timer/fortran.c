/* Calls by Fortran name, which a preloaded library may take over. Every argument is a pointer, so
   one prototype serves all precisions; the lengths of the flags follow at the end. */
#include "backend.h"

#include <dlfcn.h>
#include <stdio.h>

typedef const void *in;
typedef void gemm_routine(in, in, in, in, in, in, in, in, in, in, in, void *, in, size_t, size_t);
typedef void symm_routine(in, in, in, in, in, in, in, in, in, in, void *, in, size_t, size_t);
typedef void syrk_routine(in, in, in, in, in, in, in, in, void *, in, size_t, size_t);
typedef symm_routine syr2k_routine;
typedef void trmm_routine(in, in, in, in, in, in, in, in, in, void *, in, size_t, size_t, size_t,
                          size_t);

static void *routine;

static void prepare(const blas_call *call)
{
    char name[sizeof call->routine + 1];
    snprintf(name, sizeof name, "%s_", call->routine);
    routine = require_symbol(RTLD_DEFAULT, name);
}

static double run(const blas_call *call)
{
    const scalar alpha = call_scalar(call, call->alpha), beta = call_scalar(call, call->beta);
    const matrix a = call->a, b = call->b, c = call->c;
    switch (call->family) {
    case GEMM:
        ((gemm_routine *)routine)(&call->trans_a, &call->trans_b, &call->m, &call->n, &call->k,
                                  &alpha, a.data, &a.rows, b.data, &b.rows, &beta, c.data, &c.rows,
                                  1, 1);
        break;
    case SYMM:
        ((symm_routine *)routine)(&call->side, &call->uplo, &call->m, &call->n, &alpha, a.data,
                                  &a.rows, b.data, &b.rows, &beta, c.data, &c.rows, 1, 1);
        break;
    case SYRK:
        ((syrk_routine *)routine)(&call->uplo, &call->trans_a, &call->n, &call->k, &alpha, a.data,
                                  &a.rows, &beta, c.data, &c.rows, 1, 1);
        break;
    case SYR2K:
        ((syr2k_routine *)routine)(&call->uplo, &call->trans_a, &call->n, &call->k, &alpha, a.data,
                                   &a.rows, b.data, &b.rows, &beta, c.data, &c.rows, 1, 1);
        break;
    case TRMM:
    case TRSM:
        ((trmm_routine *)routine)(&call->side, &call->uplo, &call->trans_a, "N", &call->m, &call->n,
                                  &alpha, a.data, &a.rows, c.data, &c.rows, 1, 1, 1, 1);
        break;
    }
    return 0;
}

const backend fortran_backend = {"fortran", prepare, run};
