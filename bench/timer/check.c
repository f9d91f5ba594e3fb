#include "check.h"

#include "../support.h"
#include "parallel.h"

#include <float.h>
#include <math.h>

static bool is_stored(const matrix *x, int row, int column)
{
    return !x->triangle || (x->triangle == 'U' ? row <= column : row >= column);
}

/* An entry of the full matrix that x stands for, mirrored or zero outside its triangle. */
static double complex full_entry(const blas_call *call, const matrix *x, int row, int column)
{
    if (is_stored(x, row, column)) {
        const double complex entry = matrix_get(call, x, row, column);
        return x->triangle && call->hermitian && row == column ? creal(entry) : entry;
    }
    if (call_in_place(call))
        return 0;
    const double complex mirrored = matrix_get(call, x, column, row);
    return call->hermitian ? conj(mirrored) : mirrored;
}

typedef struct {
    const matrix *stored;
    bool transposed, conjugated;
} factor;

static factor make_factor(const matrix *x, char trans)
{
    return (factor){x, trans != 'N', trans == 'C'};
}

static double complex factor_entry(const blas_call *call, factor x, int row, int column)
{
    const double complex entry = x.transposed ? full_entry(call, x.stored, column, row)
                                              : full_entry(call, x.stored, row, column);
    return x.conjugated ? conj(entry) : entry;
}

static void add_term(exact_sum *sum, long double complex term)
{
    sum->value += term;
    sum->magnitude += (double)(fabsl(creall(term)) + fabsl(cimagl(term)));
}

static void add_product(exact_sum *sum, const blas_call *call, factor left, factor right, int row,
                        int column)
{
    for (int p = 0; p < call->k; p++)
        add_term(sum, (long double complex)factor_entry(call, left, row, p) *
                          factor_entry(call, right, p, column));
}

static factor adjoint(const blas_call *call, factor x)
{
    return (factor){x.stored, !x.transposed, x.conjugated != call->hermitian};
}

/* An entry of the routine's matrix product, before alpha. For trsm, A times the output. */
static exact_sum product_entry(const blas_call *call, int row, int column)
{
    exact_sum sum = {0};
    const factor a = make_factor(&call->a, call->trans_a);
    if (call->family == GEMM) {
        add_product(&sum, call, a, make_factor(&call->b, call->trans_b), row, column);
    } else if (call->family == SYRK) {
        add_product(&sum, call, a, adjoint(call, a), row, column);
    } else if (call->family == SYR2K) {
        const factor b = make_factor(&call->b, call->trans_a);
        add_product(&sum, call, a, adjoint(call, b), row, column);
        add_product(&sum, call, b, adjoint(call, a), row, column);
    } else {
        const factor b = make_factor(call->family == SYMM ? &call->b : &call->c, 'N');
        const bool left = call->side == 'L';
        add_product(&sum, call, left ? a : b, left ? b : a, row, column);
    }
    return sum;
}

static exact_sum expected_entry(const blas_call *call, int row, int column)
{
    exact_sum sum = {0};
    if (call->family == TRSM) {
        add_term(&sum, call->alpha * matrix_get(call, &call->c, row, column));
        return sum;
    }
    sum = product_entry(call, row, column);
    sum.value *= call->alpha;
    sum.magnitude *= call->alpha;
    if (call->beta != 0)
        add_term(&sum, call->beta * full_entry(call, &call->c, row, column));
    return sum;
}

/* Edges are where blocked code goes wrong, so the first four samples are the corners. */
static int pick_index(int size, int number, int corner_bit)
{
    static uint64_t draws;
    if (number < 4)
        return number & corner_bit ? size - 1 : 0;
    return (int)(fabs(noise(draws++)) * (size - 1) + 0.5);
}

static void compute_expected(void *context, size_t begin, size_t end)
{
    result_check *check = context;
    for (sample *s = check->samples + begin; s < check->samples + end; s++)
        s->expected = expected_entry(check->call, s->row, s->column);
}

result_check check_prepare(const blas_call *call)
{
    result_check check = {.call = call};
    for (int s = 0; s < CHECK_SAMPLES; s++) {
        const int i = pick_index(call->m, s, 1), j = pick_index(call->n, s, 2);
        const bool inside = is_stored(&call->c, i, j);
        check.samples[s] = (sample){.row = inside ? i : j, .column = inside ? j : i};
    }
    in_parallel(compute_expected, &check, 0, CHECK_SAMPLES, (size_t)call->k);
    return check;
}

void check_spoil_output(const result_check *check)
{
    for (const sample *s = check->samples; s < check->samples + CHECK_SAMPLES; s++)
        matrix_set(check->call, &check->call->c, s->row, s->column, NAN);
}

static void compute_errors(void *context, size_t begin, size_t end)
{
    result_check *check = context;
    const blas_call *call = check->call;
    /* The worst-case bound grows with k, and at large k would pass almost any single-precision
       result. On random data rounding errors grow with its square root. */
    const double tolerance =
        (8 + 2 * sqrt(call->k)) * (call->is_double ? DBL_EPSILON : FLT_EPSILON);
    for (sample *s = check->samples + begin; s < check->samples + end; s++) {
        const exact_sum actual =
            call->family == TRSM ? product_entry(call, s->row, s->column)
                                 : (exact_sum){matrix_get(call, &call->c, s->row, s->column), 0};
        s->error = (double)cabsl(actual.value - s->expected.value) /
                   (tolerance * (s->expected.magnitude + actual.magnitude) + DBL_MIN);
    }
}

double check_error(result_check *check)
{
    const size_t cost = check->call->family == TRSM ? (size_t)check->call->k : 1;
    in_parallel(compute_errors, check, 0, CHECK_SAMPLES, cost);
    double worst = 0;
    for (const sample *s = check->samples; s < check->samples + CHECK_SAMPLES; s++)
        worst = isnan(s->error) ? INFINITY : fmax(worst, s->error);
    return worst;
}
