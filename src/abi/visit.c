#include "abi/visit.h"

static bool is_wide(const struct visit *visit)
{
    return visit->binding->library && visit->binding->library->width == WIDTH_64;
}

static int64_t cblas_integer(const struct visit *visit, blas_integer value)
{
    return is_wide(visit) ? value : (int32_t)value;
}

static char cblas_letter(int value, int first, const char *letters)
{
    return (char)(value >= first && value - first < (int)strlen(letters) ? letters[value - first]
                                                                         : '?');
}

bool visit_cblas(struct visit *visit, enum routine routine, enum precision precision,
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
        .m = cblas_integer(visit, given->m),
        .n = cblas_integer(visit, given->n),
        .k = cblas_integer(visit, given->k),
        .lda = cblas_integer(visit, given->lda),
        .ldb = cblas_integer(visit, given->ldb),
        .ldc = cblas_integer(visit, given->ldc),
        .alpha = given->alpha,
        .beta = given->beta,
        .a = given->a,
        .b = given->b,
        .c = given->c};
    /* Every routine has one of these flags, so spoiling both passes a bad layout on as invalid. */
    if (given->layout != CBLAS_ROW_MAJOR && given->layout != CBLAS_COLUMN_MAJOR)
        arguments.uplo = arguments.trans_a = '?';
    return route_blas(&arguments, visit->binding->library, true, &visit->routed);
}

static int64_t fortran_integer(const struct visit *visit, const void *integer)
{
    int64_t value = integer ? (int32_t)low_half(integer) : 0;
    if (integer && is_wide(visit))
        memcpy(&value, integer, sizeof value);
    return value;
}

static char fortran_letter(const char *flag)
{
    return (char)(!flag ? '?' : *flag >= 'a' && *flag <= 'z' ? *flag - 'a' + 'A' : *flag);
}

bool visit_fortran(struct visit *visit, enum routine routine, enum precision precision,
                   const struct fortran_arguments *given)
{
    const struct arguments arguments = {.routine = routine,
                                        .precision = precision,
                                        .side = fortran_letter(given->side),
                                        .uplo = fortran_letter(given->uplo),
                                        .trans_a = fortran_letter(given->trans_a),
                                        .trans_b = fortran_letter(given->trans_b),
                                        .diag = fortran_letter(given->diag),
                                        .m = fortran_integer(visit, given->m),
                                        .n = fortran_integer(visit, given->n),
                                        .k = fortran_integer(visit, given->k),
                                        .lda = fortran_integer(visit, given->lda),
                                        .ldb = fortran_integer(visit, given->ldb),
                                        .ldc = fortran_integer(visit, given->ldc),
                                        .alpha = given->alpha,
                                        .beta = given->beta,
                                        .a = given->a,
                                        .b = given->b,
                                        .c = given->c};
    return route_blas(&arguments, visit->binding->library, false, &visit->routed);
}
