#include "call.h"

#include <math.h>
#include <string.h>

static bool parse_routine(blas_call *call)
{
    static const struct {
        const char *name;
        blas_family family;
    } known[] = {{"gemm", GEMM},   {"symm", SYMM},   {"hemm", SYMM}, {"syrk", SYRK}, {"herk", SYRK},
                 {"syr2k", SYR2K}, {"her2k", SYR2K}, {"trmm", TRMM}, {"trsm", TRSM}};
    const char precision = call->routine[0];
    call->is_double = precision == 'd' || precision == 'z';
    call->is_complex = precision == 'c' || precision == 'z';
    call->hermitian = call->routine[1] == 'h';
    if (!strchr(call->hermitian ? "cz" : "sdcz", precision))
        return false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(call->routine + 1, known[i].name) == 0) {
            call->family = known[i].family;
            return true;
        }
    }
    return false;
}

/* The stored shape of an operand that is rows x columns once `trans` is applied. */
static matrix stored(char trans, int rows, int columns)
{
    return trans == 'N' ? (matrix){.rows = rows, .columns = columns}
                        : (matrix){.rows = columns, .columns = rows};
}

bool call_complete(blas_call *call)
{
    if (!parse_routine(call) || call->m < 1 || call->n < 1 || call->k < 1)
        return false;
    call->alpha = 1;
    call->b = (matrix){0};
    call->c = stored('N', call->m, call->n);
    if (call->family == GEMM) {
        call->a = stored(call->trans_a, call->m, call->k);
        call->b = stored(call->trans_b, call->k, call->n);
        return true;
    }
    if (call->family == SYRK || call->family == SYR2K) {
        call->a = stored(call->trans_a, call->n, call->k);
        if (call->family == SYR2K)
            call->b = call->a;
        call->c.triangle = call->uplo;
        return call->m == call->n;
    }
    call->a = (matrix){.rows = call->k, .columns = call->k, .triangle = call->uplo};
    if (call->family == SYMM)
        call->b = call->c;
    else
        call->alpha = call->family == TRSM ? call_diagonal(call) : 1 / call_diagonal(call);
    return call->k == (call->side == 'L' ? call->m : call->n);
}

bool call_in_place(const blas_call *call)
{
    return call->family == TRMM || call->family == TRSM;
}

bool call_reads_output(const blas_call *call)
{
    return call_in_place(call) || call->beta != 0;
}

scalar call_scalar(const blas_call *call, double value)
{
    return call->is_double ? (scalar){.as_double = {value, 0}}
                           : (scalar){.as_float = {(float)value, 0}};
}

double call_diagonal(const blas_call *call)
{
    /* A power of two, so that alpha is exact in either precision. */
    return exp2(ceil(log2(4 * sqrt(call->k))));
}

size_t element_size(const blas_call *call)
{
    return (call->is_double ? sizeof(double) : sizeof(float)) * (call->is_complex ? 2 : 1);
}

size_t matrix_bytes(const blas_call *call, const matrix *x)
{
    return (size_t)x->rows * (size_t)x->columns * element_size(call);
}

static void *element(const blas_call *call, const matrix *x, int row, int column)
{
    return (char *)x->data + ((size_t)column * (size_t)x->rows + (size_t)row) * element_size(call);
}

double complex matrix_get(const blas_call *call, const matrix *x, int row, int column)
{
    const void *entry = element(call, x, row, column);
    if (call->is_complex)
        return call->is_double ? *(const double complex *)entry : *(const float complex *)entry;
    return call->is_double ? *(const double *)entry : *(const float *)entry;
}

void matrix_set(const blas_call *call, const matrix *x, int row, int column, double value)
{
    const scalar entry = call_scalar(call, value);
    memcpy(element(call, x, row, column), &entry, element_size(call));
}
