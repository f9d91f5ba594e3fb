#include "cpu/execute.h"

#include "cpu/signatures.h"
#include "matrix/arguments.h"
#include "matrix/batch.h"
#include "matrix/pieces.h"

#include <string.h>

static void call_fortran(blas_function function, const struct arguments *x)
{
    switch (x->routine) {
    case GEMM:
        ((fortran_gemm *)function)(&x->trans_a, &x->trans_b, &x->m, &x->n, &x->k, x->alpha, x->a,
                                   &x->lda, x->b, &x->ldb, x->beta, x->c, &x->ldc, 1, 1);
        break;
    case GEMMT:
        ((fortran_gemmt *)function)(&x->uplo, &x->trans_a, &x->trans_b, &x->n, &x->k, x->alpha,
                                    x->a, &x->lda, x->b, &x->ldb, x->beta, x->c, &x->ldc, 1, 1, 1);
        break;
    case SYMM:
    case HEMM:
        ((fortran_two_operands *)function)(&x->side, &x->uplo, &x->m, &x->n, x->alpha, x->a,
                                           &x->lda, x->b, &x->ldb, x->beta, x->c, &x->ldc, 1, 1);
        break;
    case SYRK:
    case HERK:
        ((fortran_rank_k *)function)(&x->uplo, &x->trans_a, &x->n, &x->k, x->alpha, x->a, &x->lda,
                                     x->beta, x->c, &x->ldc, 1, 1);
        break;
    case SYR2K:
    case HER2K:
        ((fortran_two_operands *)function)(&x->uplo, &x->trans_a, &x->n, &x->k, x->alpha, x->a,
                                           &x->lda, x->b, &x->ldb, x->beta, x->c, &x->ldc, 1, 1);
        break;
    default:
        ((fortran_triangular *)function)(&x->side, &x->uplo, &x->trans_a, &x->diag, &x->m, &x->n,
                                         x->alpha, x->a, &x->lda, x->c, &x->ldc, 1, 1, 1, 1);
    }
}

static int cblas_flag(int first, const char *letters, char letter)
{
    const char *const found = strchr(letters, letter);
    return found ? first + (int)(found - letters) : 0;
}

#define CALL_CBLAS call_cblas_single
#define REAL float
#define SCALAR float
#define PASS(address) (*(const float *)(address))
#include "cpu/execute_cblas.inc"

#define CALL_CBLAS call_cblas_double
#define REAL double
#define SCALAR double
#define PASS(address) (*(const double *)(address))
#include "cpu/execute_cblas.inc"

#define CALL_CBLAS call_cblas_single_complex
#define REAL float
#define SCALAR const void *
#define PASS(address) (address)
#include "cpu/execute_cblas.inc"

#define CALL_CBLAS call_cblas_double_complex
#define REAL double
#define SCALAR const void *
#define PASS(address) (address)
#include "cpu/execute_cblas.inc"

bool cpu_can_finish(struct cpu_library *library, const struct call *call)
{
    return cpu_library_routine(library, call->precision, GEMM) &&
           cpu_library_routine(library, call->precision, call->routine);
}

void cpu_call(const struct routine_address *address, const struct arguments *arguments)
{
    static void (*const call_cblas[PRECISION_COUNT])(blas_function, const struct arguments *) = {
        call_cblas_single, call_cblas_double, call_cblas_single_complex, call_cblas_double_complex};
    (address->is_cblas ? call_cblas[arguments->precision] : call_fortran)(address->function,
                                                                          arguments);
}

void cpu_execute(struct cpu_library *library, const struct call *call, struct region region)
{
    if (is_batch(call)) {
        const struct range products = batch_products(call, &region);
        for (int64_t i = products.begin; i < products.end; i++) {
            const struct call product = batch_product(call, i);
            cpu_execute(library, &product, batch_region_in(call, region, i));
        }
        return;
    }
    const struct pieces pieces = call_pieces(call, region);
    for (const struct call *piece = pieces.calls; piece < pieces.calls + pieces.count; piece++) {
        union element alpha;
        union element beta;
        const struct arguments arguments = arguments_of_call(piece, &alpha, &beta);
        cpu_call(cpu_library_routine(library, piece->precision, piece->routine), &arguments);
    }
}
