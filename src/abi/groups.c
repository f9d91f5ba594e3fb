#include "abi/groups.h"

#include "abi/level3.h"
#include "base/arithmetic.h"

static const void *after(const void *element, int64_t bytes)
{
    return (const char *)element + bytes;
}

/* Leaves out the first group, which has so many products. */
static struct groups rest_of(const struct binding *binding, struct groups groups, int64_t products)
{
    const void **const flags[] = {&groups.trans_a, &groups.trans_b};
    const void **const scalars[] = {&groups.alpha, &groups.beta};
    const void **const integers[] = {&groups.m,   &groups.n,   &groups.k,    &groups.lda,
                                     &groups.ldb, &groups.ldc, &groups.sizes};
    for (int i = 0; i < COUNT_OF(flags); i++) {
        *flags[i] = after(*flags[i], groups.is_cblas ? sizeof(int) : 1);
        *scalars[i] = after(*scalars[i], element_bytes(groups.precision));
    }
    for (int i = 0; i < COUNT_OF(integers); i++)
        *integers[i] = after(*integers[i], binding->to.has_wide_integers ? 8 : 4);
    groups.a += products;
    groups.b += products;
    groups.c += products;
    return groups;
}

static char trans_letter(const struct groups *groups, const void *flag)
{
    return (char)(groups->is_cblas
                      ? cblas_letter(*(const int *)flag, CBLAS_FIRST_TRANS, TRANS_LETTERS)
                      : fortran_letter(flag));
}

/* Of the first group, which must have a product. */
static struct arguments arguments_of(const struct binding *binding, const struct groups *groups)
{
    return (struct arguments){.routine = GEMM,
                              .precision = groups->precision,
                              .row_major = groups->layout == CBLAS_ROW_MAJOR,
                              .trans_a = trans_letter(groups, groups->trans_a),
                              .trans_b = trans_letter(groups, groups->trans_b),
                              .m = fortran_integer(binding, groups->m),
                              .n = fortran_integer(binding, groups->n),
                              .k = fortran_integer(binding, groups->k),
                              .lda = fortran_integer(binding, groups->lda),
                              .ldb = fortran_integer(binding, groups->ldb),
                              .ldc = fortran_integer(binding, groups->ldc),
                              .alpha = groups->alpha,
                              .beta = groups->beta,
                              .a = *groups->a,
                              .b = *groups->b,
                              .c = *groups->c,
                              .batch = {fortran_integer(binding, groups->sizes),
                                        {{groups->a, 0}, {groups->b, 0}},
                                        {groups->c, 0}}};
}

static void forward(struct entry *entry, const struct groups *x)
{
    if (x->is_cblas)
        ((void (*)(CBLAS_GEMM_BATCH))entry_forward(entry))(
            x->layout, x->trans_a, x->trans_b, x->m, x->n, x->k, x->alpha, x->a, x->lda, x->b,
            x->ldb, x->beta, x->c, x->ldc, x->count, x->sizes);
    else
        ((void (*)(FORTRAN_GEMM_BATCH))entry_forward(entry))(
            x->trans_a, x->trans_b, x->m, x->n, x->k, x->alpha, x->a, x->lda, x->b, x->ldb, x->beta,
            x->c, x->ldc, x->count_address, x->sizes, x->length_1, x->length_2);
    entry_end(entry);
}

/* A library runs many small groups side by side, so they are only taken apart if each is large.
   A call with an invalid or empty group is forwarded whole, and the library judges it. */
static bool is_worth_routing(const struct binding *binding, struct groups groups, int64_t count)
{
    if (!binding->to.library || binding->to.library->width == WIDTH_UNKNOWN || count < 1 ||
        (groups.layout != CBLAS_ROW_MAJOR && groups.layout != CBLAS_COLUMN_MAJOR))
        return false;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t size = low_half(groups.sizes);
        const uint32_t m = low_half(groups.m);
        const uint32_t n = low_half(groups.n);
        const bool is_row_major = groups.layout == CBLAS_ROW_MAJOR;
        if (route_skips_blas(GEMM, groups.precision, is_row_major ? n : m,
                             side_by_side(is_row_major ? m : n, size), low_half(groups.k)) ||
            fortran_integer(binding, groups.sizes) < 1)
            return false;
        const struct arguments arguments = arguments_of(binding, &groups);
        const struct shape shape = arguments_shape(&arguments);
        if (count > 1 && (!arguments_to_call(&arguments, &(struct call){0}) ||
                          (mode_get() != SHUNTBLAS_MODE_GPU && mode_finds_small(&shape))))
            return false;
        groups = rest_of(binding, groups, arguments.batch.count);
    }
    return true;
}

void groups_enter(const char *symbol, const void *caller, const struct groups *groups)
{
    struct entry entry;
    entry_begin(&entry, symbol, caller, false);
    const struct binding *const binding = entry.binding;
    const int64_t count = groups->is_cblas ? cblas_integer(binding, groups->count)
                                           : fortran_integer(binding, groups->count_address);
    if (!is_worth_routing(binding, *groups, count)) {
        forward(&entry, groups);
        return;
    }
    struct groups one = *groups;
    one.count = 1;
    one.count_address = &(const int64_t){1};
    for (int64_t i = 0; i < count; i++) {
        const struct arguments arguments = arguments_of(binding, &one);
        if (!route_blas(&arguments, binding->to.library, groups->is_cblas, &entry.routed))
            forward(&entry, &one);
        one = rest_of(binding, one, arguments.batch.count);
    }
}
