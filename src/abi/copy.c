/* The entry points of ?copy, in the spellings of spellings.inc. matrix/vector_copy.h says why we
   want them. They are neither routed nor counted, since no device ever takes one. */
#include "abi/entry.h"
#include "base/arithmetic.h"
#include "matrix/vector_copy.h"

typedef void fortran_copy(const void *n, const void *x, const void *incx, void *y,
                          const void *incy);
typedef void cblas_copy(blas_integer n, const void *x, blas_integer incx, void *y,
                        blas_integer incy);

static inline bool needs_a_look(const struct entry *entry, uint32_t n, uint32_t incx, uint32_t incy)
{
    return __builtin_expect(
        (n >= SHORTEST_SWEPT_VECTOR && incx != incy) || entry->binding->to.needs_conversion, 0);
}

/* A stand-in of the other width gets the integers at 64 bits, which serves both widths. */
static bool finishes(struct entry *entry, const struct vector_copy *copy, bool is_cblas)
{
    const struct resolution *const to = &entry->binding->to;
    if (to->library && to->library->width != WIDTH_UNKNOWN && mode_get() != SHUNTBLAS_MODE_CPU &&
        vector_copy_take(copy, to->library->count_threads))
        return true;
    if (!to->needs_conversion)
        return false;
    const int64_t integers[] = {copy->count, copy->from_step, copy->to_step};
    entry_check_integers(entry->binding, integers, COUNT_OF(integers));
    if (is_cblas)
        ((cblas_copy *)entry_forward(entry))(integers[0], copy->from, integers[1], copy->to,
                                             integers[2]);
    else
        ((fortran_copy *)entry_forward(entry))(&integers[0], copy->from, &integers[1], copy->to,
                                               &integers[2]);
    entry_end(entry);
    return true;
}

static void enter_fortran(const char *symbol, const void *caller, enum precision precision,
                          const void *n, const void *x, const void *incx, void *y, const void *incy)
{
    struct entry entry;
    entry_begin(&entry, symbol, caller, true);
    if (needs_a_look(&entry, low_half(n), low_half(incx), low_half(incy)) &&
        finishes(&entry,
                 &(struct vector_copy){
                     x, y, fortran_integer(entry.binding, n), fortran_integer(entry.binding, incx),
                     fortran_integer(entry.binding, incy), element_bytes(precision)},
                 false))
        return;
    ((fortran_copy *)entry_forward(&entry))(n, x, incx, y, incy);
    entry_end(&entry);
}

static void enter_cblas(const char *symbol, const void *caller, enum precision precision,
                        blas_integer n, const void *x, blas_integer incx, void *y,
                        blas_integer incy)
{
    struct entry entry;
    entry_begin(&entry, symbol, caller, true);
    if (needs_a_look(&entry, (uint32_t)n, (uint32_t)incx, (uint32_t)incy) &&
        finishes(&entry,
                 &(struct vector_copy){
                     x, y, cblas_integer(entry.binding, n), cblas_integer(entry.binding, incx),
                     cblas_integer(entry.binding, incy), element_bytes(precision)},
                 true))
        return;
    ((cblas_copy *)entry_forward(&entry))(n, x, incx, y, incy);
    entry_end(&entry);
}

#define SPELLING(cblas_name, fortran_name, precision)                                              \
    EXPORT cblas_copy cblas_name;                                                                  \
    EXPORT fortran_copy fortran_name;                                                              \
    void cblas_name(blas_integer n, const void *x, blas_integer incx, void *y, blas_integer incy)  \
    {                                                                                              \
        enter_cblas(__func__, CALLER, precision, n, x, incx, y, incy);                             \
    }                                                                                              \
    void fortran_name(const void *n, const void *x, const void *incx, void *y, const void *incy)   \
    {                                                                                              \
        enter_fortran(__func__, CALLER, precision, n, x, incx, y, incy);                           \
    }

#define ALL_SPELLINGS(name, precision)                                                             \
    SPELLING(cblas_##name, name##_, precision)                                                     \
    SPELLING(cblas_##name##64_, name##_64_, precision)                                             \
    SPELLING(cblas_##name##_64, name##_64, precision)                                              \
    SPELLING(scipy_cblas_##name, scipy_##name##_, precision)                                       \
    SPELLING(scipy_cblas_##name##64_, scipy_##name##_64_, precision)

ALL_SPELLINGS(scopy, SINGLE)
ALL_SPELLINGS(dcopy, DOUBLE)
ALL_SPELLINGS(ccopy, SINGLE_COMPLEX)
ALL_SPELLINGS(zcopy, DOUBLE_COMPLEX)
