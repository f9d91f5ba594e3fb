/* Calls each level-3 routine as the system's cblas.h declares it, with the device forced. This
   holds the library's prototypes against that header: the other tests lay out arguments themselves.
 */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <cblas.h>

/* Parts of argument lists, in terms of the problem `p`. */
#define SIZE(name) (int)p.test.name
#define MATRIX(name) (void *)p.name.data, (int)p.name.leading
#define FLOAT(name) (float)creal(p.test.name)
#define DOUBLE(name) creal(p.test.name)
#define COMPLEX_FLOAT(name) (&(float complex){(float complex)p.test.name})
#define COMPLEX_DOUBLE(name) (&p.test.name)

#define GENERAL(type)                                                                              \
    CblasNoTrans, CblasTrans, SIZE(m), SIZE(n), SIZE(k), type(alpha), MATRIX(a), MATRIX(b),        \
        type(beta), MATRIX(c)
#define SYMMETRIC(type)                                                                            \
    CblasRight, CblasLower, SIZE(m), SIZE(n), type(alpha), MATRIX(a), MATRIX(b), type(beta),       \
        MATRIX(c)
#define RANK_K(type)                                                                               \
    CblasLower, CblasNoTrans, SIZE(n), SIZE(k), type(alpha), MATRIX(a), type(beta), MATRIX(c)
#define RANK_2K(alpha_type, beta_type)                                                             \
    CblasLower, CblasNoTrans, SIZE(n), SIZE(k), alpha_type(alpha), MATRIX(a), MATRIX(b),           \
        beta_type(beta), MATRIX(c)
#define TRIANGULAR(type)                                                                           \
    CblasRight, CblasLower, CblasNoTrans, CblasUnit, SIZE(m), SIZE(n), type(alpha), MATRIX(a),     \
        MATRIX(c)

#define TRY(routine, ...) (prepare(#routine), cblas_##routine(CblasRowMajor, __VA_ARGS__), judge())

static blas_problem p;
static call_counts before;

static void prepare(const char *routine)
{
    blas_case test = awkward_case(routine);
    test.via = VIA_ROW_MAJOR;
    test.side = 'R';
    test.uplo = 'L';
    test.trans_b = 'T';
    test.diag = 'U';
    p = problem_make(&test);
    problem_seal(&p);
    before = count_calls();
}

static void judge(void)
{
    tap_result(oracle_check(&p) && device_ran_since(before), "cblas_%s", p.test.routine);
    problem_free(&p);
}

int main(void)
{
    TRY(sgemm, GENERAL(FLOAT));
    TRY(dgemm, GENERAL(DOUBLE));
    TRY(cgemm, GENERAL(COMPLEX_FLOAT));
    TRY(zgemm, GENERAL(COMPLEX_DOUBLE));
    TRY(ssymm, SYMMETRIC(FLOAT));
    TRY(dsymm, SYMMETRIC(DOUBLE));
    TRY(csymm, SYMMETRIC(COMPLEX_FLOAT));
    TRY(zsymm, SYMMETRIC(COMPLEX_DOUBLE));
    TRY(chemm, SYMMETRIC(COMPLEX_FLOAT));
    TRY(zhemm, SYMMETRIC(COMPLEX_DOUBLE));
    TRY(ssyrk, RANK_K(FLOAT));
    TRY(dsyrk, RANK_K(DOUBLE));
    TRY(csyrk, RANK_K(COMPLEX_FLOAT));
    TRY(zsyrk, RANK_K(COMPLEX_DOUBLE));
    TRY(cherk, RANK_K(FLOAT));
    TRY(zherk, RANK_K(DOUBLE));
    TRY(ssyr2k, RANK_2K(FLOAT, FLOAT));
    TRY(dsyr2k, RANK_2K(DOUBLE, DOUBLE));
    TRY(csyr2k, RANK_2K(COMPLEX_FLOAT, COMPLEX_FLOAT));
    TRY(zsyr2k, RANK_2K(COMPLEX_DOUBLE, COMPLEX_DOUBLE));
    TRY(cher2k, RANK_2K(COMPLEX_FLOAT, FLOAT));
    TRY(zher2k, RANK_2K(COMPLEX_DOUBLE, DOUBLE));
    TRY(strmm, TRIANGULAR(FLOAT));
    TRY(dtrmm, TRIANGULAR(DOUBLE));
    TRY(ctrmm, TRIANGULAR(COMPLEX_FLOAT));
    TRY(ztrmm, TRIANGULAR(COMPLEX_DOUBLE));
    TRY(strsm, TRIANGULAR(FLOAT));
    TRY(dtrsm, TRIANGULAR(DOUBLE));
    TRY(ctrsm, TRIANGULAR(COMPLEX_FLOAT));
    TRY(ztrsm, TRIANGULAR(COMPLEX_DOUBLE));
    return tap_finish();
}
