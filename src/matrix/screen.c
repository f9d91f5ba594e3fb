#include "matrix/screen.h"

#include "base/arithmetic.h"
#include "matrix/bit_screen.h"

#include <float.h>
#include <math.h>

/* Normal numbers reach from 2^least_exponent to just under 2^most_exponent. */
struct format {
    int least_exponent, most_exponent, digits;
};

static struct format format_of(enum precision precision)
{
    return real_precision(precision) == SINGLE
               ? (struct format){FLT_MIN_EXP - 1, FLT_MAX_EXP, FLT_MANT_DIG}
               : (struct format){DBL_MIN_EXP - 1, DBL_MAX_EXP, DBL_MANT_DIG};
}

bool screen_passes(struct screen screen, const struct view *view)
{
    const struct bit_screen bits = bit_screen_make(screen, view->precision);
    const struct view stored = view_as_stored(*view);
    for (int64_t col = stored.cols.begin; bits.signs && col < stored.cols.end; col++) {
        const struct range rows = view_stored_rows(&stored, col);
        if (!bit_screen_passes(&bits, view_address(&stored, rows.begin, col),
                               range_length(rows) * element_bytes(view->precision)))
            return false;
    }
    return true;
}

static double alpha_magnitude(const struct call *call)
{
    return fmax(fabs(call->alpha.real), fabs(call->alpha.imaginary));
}

/* Whether the device multiplies a factor by alpha. Otherwise the host scales the product. */
static bool scales_a_factor(const struct call *call)
{
    if (call->routine == TRSM)
        return !scalar_is(call->alpha, 1) && !scalar_is(call->alpha, -1);
    return call->routine == HER2K && call->alpha.imaginary != 0;
}

/* The product of two numbers of this magnitude is still normal. */
static double root_of_least_normal(const struct call *call)
{
    return ldexp(1, format_of(call->precision).least_exponent / 2);
}

bool screen_admits(const struct call *call, bool flushes_subnormals)
{
    if (!isfinite(call->alpha.real) || !isfinite(call->alpha.imaginary))
        return false;
    /* Factors that the device makes for itself are not screened before they are used. */
    if (flushes_subnormals && (call->routine == TRSM || scales_a_factor(call)))
        return false;
    return !scales_a_factor(call) || alpha_magnitude(call) >= root_of_least_normal(call);
}

static double least_operand(const struct call *call, bool flushes_subnormals)
{
    const struct format format = format_of(call->precision);
    /* A flushed sum then loses less than one rounding error of any product in it. */
    if (flushes_subnormals)
        return ldexp(1, (format.least_exponent + format.digits) / 2);
    /* Gradual underflow costs the device what it costs the CPU, unless a later factor magnifies the
       loss: the CPU's library might have multiplied in another order. */
    return scales_a_factor(call) || alpha_magnitude(call) > 2 ? root_of_least_normal(call) : 0;
}

/* Keeps every partial sum in range, with or without alpha. */
static double most_operand(const struct call *call)
{
    /* One bit each for two terms, a complex product, a complex alpha, rounding and beta's share. */
    enum { SPARE_BITS = 5 };
    const int depth_bits = ilogb((double)larger(call_depth(call), 1)) + 1;
    const int alpha_bits = ilogb(fmax(alpha_magnitude(call), 1)) + 1;
    const int room =
        format_of(call->precision).most_exponent - SPARE_BITS - depth_bits - alpha_bits;
    /* Without room, halving would round the wrong way, and alpha times one factor must fit too. */
    return ldexp(1, room < 0 ? room : room / 2);
}

struct screen screen_for_operands(const struct call *call, bool flushes_subnormals)
{
    if (!screen_admits(call, flushes_subnormals))
        return (struct screen){.least = 2, .most = 1};
    return (struct screen){least_operand(call, flushes_subnormals), most_operand(call)};
}

/* The solution is a factor of the later products, so the same bounds hold for it. */
struct screen screen_for_result(const struct call *call, bool flushes_subnormals)
{
    return call->routine == TRSM ? screen_for_operands(call, flushes_subnormals)
                                 : (struct screen){0};
}
