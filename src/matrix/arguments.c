#include "matrix/arguments.h"

#include <string.h>

static bool is_one_of(char flag, const char *letters)
{
    return flag && strchr(letters, flag);
}

static bool has_side(enum routine routine)
{
    return routine != GEMM && !is_rank_update(routine);
}

/* herk's alpha and beta, and her2k's beta, are real. */
static enum precision alpha_precision(enum routine routine, enum precision precision)
{
    return routine == HERK ? real_precision(precision) : precision;
}

static enum precision beta_precision(enum routine routine, enum precision precision)
{
    return routine == HERK || routine == HER2K ? real_precision(precision) : precision;
}

static bool flags_are_valid(const struct arguments *given)
{
    const enum routine routine = given->routine;
    if (routine == GEMM || routine == GEMMT)
        return is_one_of(given->trans_a, "NTC") && is_one_of(given->trans_b, "NTC") &&
               (routine == GEMM || is_one_of(given->uplo, "LU"));
    if (!is_one_of(given->uplo, "LU") || (has_side(routine) && !is_one_of(given->side, "LR")))
        return false;
    if (is_triangular(routine))
        return is_one_of(given->trans_a, "NTC") && is_one_of(given->diag, "NU");
    if (!is_rank_update(routine))
        return true;
    const char *const complex_choices = is_hermitian(routine) ? "NC" : "NT";
    return is_one_of(given->trans_a, is_complex(given->precision) ? complex_choices : "NTC");
}

/* The sizes as the caller sees them. */
static struct shape given_shape(const struct arguments *given)
{
    struct shape shape = {given->routine, given->precision, given->m, given->n, given->k};
    if (is_rank_update(given->routine))
        shape.m = given->n;
    if (has_side(given->routine))
        shape.k = given->side == 'L' ? given->m : given->n;
    return shape;
}

struct shape arguments_shape(const struct arguments *arguments)
{
    struct shape shape = given_shape(arguments);
    if (arguments->row_major)
        shape = (struct shape){shape.routine, shape.precision, shape.n, shape.m, shape.k};
    if (arguments->batch.count > 1 &&
        __builtin_mul_overflow(shape.n, arguments->batch.count, &shape.n))
        shape.n = INT64_MAX;
    return shape;
}

/* An array as a matrix of `rows` x `cols`, once `trans` is applied. */
static struct view operand(const struct arguments *given, const void *array, int64_t stride,
                           char trans, int64_t rows, int64_t cols)
{
    return (struct view){.origin = (char *)array,
                         .stride = stride,
                         .rows = {0, rows},
                         .cols = {0, cols},
                         .precision = given->precision,
                         .transposed = (trans != 'N') != given->row_major,
                         .conjugated = trans == 'C' && is_complex(given->precision)};
}

static void describe_general(const struct arguments *given, const struct shape *shape,
                             struct call *call)
{
    call->factor[LEFT] = operand(given, given->a, given->lda, given->trans_a, shape->m, shape->k);
    call->factor[RIGHT] =
        view_transpose(operand(given, given->b, given->ldb, given->trans_b, shape->k, shape->n));
}

static void describe_rank_update(const struct arguments *given, struct call *call)
{
    const bool has_b = term_count(given->routine) == 2;
    const struct view b =
        operand(given, has_b ? given->b : given->a, has_b ? given->ldb : given->lda, given->trans_a,
                given->n, given->k);
    call->factor[LEFT] = operand(given, given->a, given->lda, given->trans_a, given->n, given->k);
    call->factor[RIGHT] = is_hermitian(given->routine) ? view_conjugate(b) : b;
}

static void describe_sided(const struct arguments *given, int64_t order, struct call *call)
{
    const bool in_place = is_triangular(given->routine);
    const char trans = (char)(in_place ? given->trans_a : 'N');
    struct view a = operand(given, given->a, given->lda, trans, order, order);
    a.stored = (given->uplo == 'L') == (trans == 'N') ? LOWER : UPPER;
    if (in_place)
        a.structure = given->diag == 'U' ? UNIT_TRIANGULAR : TRIANGULAR;
    else
        a.structure = given->routine == HEMM ? HERMITIAN : SYMMETRIC;

    const struct view b =
        in_place ? call->out : operand(given, given->b, given->ldb, 'N', given->m, given->n);
    call->factor[LEFT] = given->side == 'L' ? a : b;
    call->factor[RIGHT] = view_transpose(given->side == 'L' ? b : a);
}

static bool stride_is_valid(const struct view *view)
{
    return view->stride >= (view->transposed ? view->cols.end : view->rows.end);
}

/* Libraries differ over strides that are negative, or that make the outputs overlap. */
static bool batch_is_valid(const struct call *call)
{
    const struct product_batch *const batch = &call->batch;
    return !is_batch(call) || batch->out.origins ||
           (batch->factor[LEFT].stride >= 0 && batch->factor[RIGHT].stride >= 0 &&
            batch->out.stride / call->out.stride >= call->out.cols.end);
}

bool arguments_to_call(const struct arguments *arguments, struct call *call)
{
    const struct shape shape = given_shape(arguments);
    if (!flags_are_valid(arguments) || shape.m <= 0 || shape.n <= 0 || shape.k <= 0)
        return false;

    *call = (struct call){
        .routine = shape.routine, .precision = shape.precision, .batch = arguments->batch};
    call->out = operand(arguments, arguments->c, arguments->ldc, 'N', shape.m, shape.n);
    if (shape.routine == GEMM || shape.routine == GEMMT)
        describe_general(arguments, &shape, call);
    else if (has_side(shape.routine))
        describe_sided(arguments, shape.k, call);
    else
        describe_rank_update(arguments, call);
    if (is_rank_update(shape.routine)) {
        call->out.structure = is_hermitian(shape.routine) ? HERMITIAN : SYMMETRIC;
        call->out.stored = arguments->uplo == 'L' ? LOWER : UPPER;
    }
    if (!stride_is_valid(&call->factor[LEFT]) || !stride_is_valid(&call->factor[RIGHT]) ||
        !stride_is_valid(&call->out))
        return false;

    /* A row-major result is the column-major result of the transposed product. */
    if (arguments->row_major) {
        const struct view left = call->factor[LEFT];
        call->factor[LEFT] = call->factor[RIGHT];
        call->factor[RIGHT] = left;
        call->out = view_transpose(call->out);
        call->batch.factor[LEFT] = arguments->batch.factor[RIGHT];
        call->batch.factor[RIGHT] = arguments->batch.factor[LEFT];
    }
    call->alpha = scalar_load(alpha_precision(shape.routine, shape.precision), arguments->alpha);
    if (!is_triangular(shape.routine))
        call->beta = scalar_load(beta_precision(shape.routine, shape.precision), arguments->beta);
    return !scalar_is(call->alpha, 0) && batch_is_valid(call);
}

bool call_of_shape(const struct shape *shape, const void *a, const void *b, void *c,
                   struct call *call)
{
    union element one;
    const union element zero = {0};
    scalar_store(shape->precision, &one, SCALAR_ONE);
    const struct arguments arguments = {
        .routine = shape->routine,
        .precision = shape->precision,
        .side = shape->k == shape->m ? 'L' : 'R',
        .uplo = 'L',
        .trans_a = 'N',
        .trans_b = 'N',
        .diag = 'U',
        .m = shape->m,
        .n = shape->n,
        .k = shape->k,
        .lda = has_side(shape->routine) ? shape->k : shape->m,
        .ldb = shape->routine == GEMM || shape->routine == GEMMT ? shape->k : shape->m,
        .ldc = shape->m,
        .alpha = &one,
        .beta = &zero,
        .a = a,
        .b = b,
        .c = c};
    const struct shape made = given_shape(&arguments);
    return made.m == shape->m && made.k == shape->k && arguments_to_call(&arguments, call);
}

static char trans_flag(const struct view *view)
{
    return (char)(!view->transposed ? 'N' : view->conjugated ? 'C' : 'T');
}

static char *corner(const struct view *view)
{
    return view_address(view, view->rows.begin, view->cols.begin);
}

struct arguments arguments_of_call(const struct call *call, union element *alpha,
                                   union element *beta)
{
    const struct shape shape = call_shape(call);
    const struct view matrices[SIDE_COUNT] = {call->factor[LEFT],
                                              view_transpose(call->factor[RIGHT])};
    const enum side side = call_structured_side(call);
    const struct view *const a = &matrices[side];
    const struct view *const b = &matrices[other_side(side)];
    const struct view stored = view_as_stored(is_rank_update(call->routine) ? call->out : *a);

    scalar_store(alpha_precision(shape.routine, shape.precision), alpha, call->alpha);
    scalar_store(beta_precision(shape.routine, shape.precision), beta, call->beta);
    return (struct arguments){.routine = shape.routine,
                              .precision = shape.precision,
                              .side = side == LEFT ? 'L' : 'R',
                              .uplo = stored.stored == LOWER ? 'L' : 'U',
                              .trans_a = trans_flag(a),
                              .trans_b = trans_flag(b),
                              .diag = a->structure == UNIT_TRIANGULAR ? 'U' : 'N',
                              .m = shape.m,
                              .n = shape.n,
                              .k = shape.k,
                              .lda = a->stride,
                              .ldb = b->stride,
                              .ldc = call->out.stride,
                              .alpha = alpha,
                              .beta = beta,
                              .a = corner(a),
                              .b = corner(b),
                              .c = corner(&call->out)};
}
