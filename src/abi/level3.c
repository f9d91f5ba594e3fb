#include "abi/level3.h"

#include "base/arithmetic.h"
#include "cpu/execute.h"

/* A stand-in of the other width gets the arguments anew, in a form that serves both widths. */
static bool finishes(struct entry *entry, const struct arguments *x, bool is_cblas)
{
    const struct resolution *const to = &entry->binding->to;
    if (route_blas(x, to->library, is_cblas, &entry->routed))
        return true;
    if (!to->needs_conversion)
        return false;
    const int64_t integers[] = {x->m, x->n, x->k, x->lda, x->ldb, x->ldc};
    entry_check_integers(entry->binding, integers, COUNT_OF(integers));
    cpu_call(&(struct routine_address){entry_forward(entry), is_cblas}, x);
    entry_end(entry);
    return true;
}

bool entry_finishes_cblas(struct entry *entry, enum routine routine, enum precision precision,
                          const struct cblas_arguments *given)
{
    struct arguments arguments = {
        .routine = routine,
        .precision = precision,
        .row_major = given->layout == CBLAS_ROW_MAJOR,
        .side = cblas_letter(given->side, CBLAS_FIRST_SIDE, SIDE_LETTERS),
        .uplo = cblas_letter(given->uplo, CBLAS_FIRST_UPLO, UPLO_LETTERS),
        .trans_a = cblas_letter(given->trans_a, CBLAS_FIRST_TRANS, TRANS_LETTERS),
        .trans_b = cblas_letter(given->trans_b, CBLAS_FIRST_TRANS, TRANS_LETTERS),
        .diag = cblas_letter(given->diag, CBLAS_FIRST_DIAG, DIAG_LETTERS),
        .m = cblas_integer(entry->binding, given->m),
        .n = cblas_integer(entry->binding, given->n),
        .k = cblas_integer(entry->binding, given->k),
        .lda = cblas_integer(entry->binding, given->lda),
        .ldb = cblas_integer(entry->binding, given->ldb),
        .ldc = cblas_integer(entry->binding, given->ldc),
        .alpha = given->alpha,
        .beta = given->beta,
        .a = given->a,
        .b = given->b,
        .c = given->c,
        .batch = {cblas_integer(entry->binding, given->count),
                  {{NULL, cblas_integer(entry->binding, given->stride_a)},
                   {NULL, cblas_integer(entry->binding, given->stride_b)}},
                  {NULL, cblas_integer(entry->binding, given->stride_c)}}};
    /* Every routine has one of these flags, so spoiling both passes a bad layout on as invalid. */
    if (given->layout != CBLAS_ROW_MAJOR && given->layout != CBLAS_COLUMN_MAJOR)
        arguments.uplo = arguments.trans_a = '?';
    return finishes(entry, &arguments, true);
}

bool entry_finishes_fortran(struct entry *entry, enum routine routine, enum precision precision,
                            const struct fortran_arguments *given)
{
    const struct arguments arguments = {
        .routine = routine,
        .precision = precision,
        .side = fortran_letter(given->side),
        .uplo = fortran_letter(given->uplo),
        .trans_a = fortran_letter(given->trans_a),
        .trans_b = fortran_letter(given->trans_b),
        .diag = fortran_letter(given->diag),
        .m = fortran_integer(entry->binding, given->m),
        .n = fortran_integer(entry->binding, given->n),
        .k = fortran_integer(entry->binding, given->k),
        .lda = fortran_integer(entry->binding, given->lda),
        .ldb = fortran_integer(entry->binding, given->ldb),
        .ldc = fortran_integer(entry->binding, given->ldc),
        .alpha = given->alpha,
        .beta = given->beta,
        .a = given->a,
        .b = given->b,
        .c = given->c,
        .batch = {fortran_integer(entry->binding, given->count),
                  {{NULL, fortran_integer(entry->binding, given->stride_a)},
                   {NULL, fortran_integer(entry->binding, given->stride_b)}},
                  {NULL, fortran_integer(entry->binding, given->stride_c)}}};
    return finishes(entry, &arguments, false);
}
