#include "tool/workload.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/node.h"
#include "matrix/arguments.h"
#include "tool/command.h"
#include "tool/names.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum matrix { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_COUNT };

/* The values repeat after this many reals. It is a prime, so no two rows or columns look alike. */
enum { PERIOD = 65521 };

/* A is small, so that trmm and trsm can work on their own results again and again. */
#define SCALE_OF_A 0x1p-14

static struct array {
    char *memory;
    int64_t bytes;
} arrays[DOUBLE + 1][MATRIX_COUNT];

static int64_t elements_in(const struct shape *shape, enum matrix matrix)
{
    const bool is_sided = shape->routine != GEMM && !is_rank_update(shape->routine);
    if (matrix == MATRIX_A)
        return (is_sided ? shape->k : shape->m) * shape->k;
    return (matrix == MATRIX_B && !is_sided ? shape->k : shape->m) * shape->n;
}

double workload_limit_bytes(void)
{
    return (double)node_memory_bytes() / 2;
}

static double bytes_of(const struct shape *shape)
{
    double elements = 0;
    for (enum matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        elements += (double)elements_in(shape, matrix);
    return elements * (double)element_bytes(shape->precision);
}

bool workload_has_room(const struct shape *shape)
{
    return bytes_of(shape) <= workload_limit_bytes();
}

void workload_require_room(const struct shape *shape)
{
    if (!workload_has_room(shape))
        quit(EXIT_USAGE, "%s needs %.1f GiB, and the limit is half of the memory: %.1f GiB",
             shape_to_text(shape).text, bytes_of(shape) / GIB, workload_limit_bytes() / GIB);
}

/* Every bit varies, as in real data: a GPU draws less power, and so runs faster, on plain values.
 */
static void fill(const struct array *array, enum precision real, enum matrix matrix)
{
    const int64_t size = element_bytes(real);
    for (int64_t i = 0; i < smaller(PERIOD, array->bytes / size); i++) {
        const double value = (double)(int64_t)hash_bytes(matrix, &i, sizeof i) * 0x1p-63;
        scalar_store(real, array->memory + i * size,
                     (struct scalar){matrix == MATRIX_A ? value * SCALE_OF_A : value, 0});
    }
    for (int64_t at = PERIOD * size; at < array->bytes; at += PERIOD * size)
        memcpy(array->memory + at, array->memory,
               (size_t)smaller(PERIOD * size, array->bytes - at));
}

struct call workload_call(const struct shape *shape)
{
    const enum precision real = real_precision(shape->precision);
    struct array *const mine = arrays[real];
    for (enum matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const int64_t bytes = elements_in(shape, matrix) * element_bytes(shape->precision);
        if (mine[matrix].bytes >= bytes)
            continue;
        free(mine[matrix].memory);
        mine[matrix] = (struct array){allocated(malloc((size_t)bytes)), bytes};
        fill(&mine[matrix], real, matrix);
    }
    struct call call;
    call_of_shape(shape, mine[MATRIX_A].memory, mine[MATRIX_B].memory, mine[MATRIX_C].memory,
                  &call);
    return call;
}

/* The first four are the corners. */
static int64_t spot_index(const struct call *call, int spot, enum side side)
{
    const int64_t extent = range_length(call_region(call).along[side]);
    if (spot < 4)
        return spot >> side & 1 ? extent - 1 : 0;
    return (int64_t)(hash_bytes(side, &spot, sizeof spot) % (uint64_t)extent);
}

static char *spot_address(const struct call *call, int spot)
{
    return view_address(&call->out, spot_index(call, spot, LEFT), spot_index(call, spot, RIGHT));
}

static double entry(const struct view *view, int64_t row, int64_t col)
{
    return scalar_load(view->precision, view_address(view, row, col)).real;
}

struct spot_check spot_check_begin(const struct call *call)
{
    struct spot_check check = {.call = call};
    for (int spot = 0; spot < SPOT_COUNT; spot++) {
        check.given[spot] = scalar_load(call->precision, spot_address(call, spot)).real;
        /* The output may still hold the right answer from the last run. */
        if (call->routine == GEMM)
            scalar_store(call->precision, spot_address(call, spot), (struct scalar){NAN, 0});
    }
    return check;
}

/* trsm's solution, multiplied by the triangle, must lead back to what it was given. */
static bool spot_is_right(const struct spot_check *check, int spot)
{
    const struct call *const call = check->call;
    const int64_t row = spot_index(call, spot, LEFT);
    const int64_t col = spot_index(call, spot, RIGHT);
    const bool solves = call->routine == TRSM;
    const int64_t depth = solves ? row : call_depth(call);
    double sum = solves ? entry(&call->out, row, col) : 0;
    double magnitude = fabs(sum);
    for (int64_t p = 0; p < depth; p++) {
        const double term =
            entry(&call->factor[LEFT], row, p) * entry(&call->factor[RIGHT], col, p);
        sum += term;
        magnitude += fabs(term);
    }
    /* Rounding errors of either sign add up as the square root of their number. */
    const double epsilon = call->precision == SINGLE ? FLT_EPSILON : DBL_EPSILON;
    const double tolerance = 2 * sqrt((double)depth + 4) * epsilon * magnitude;
    return fabs(sum - (solves ? check->given[spot] : entry(&call->out, row, col))) <= tolerance;
}

bool spot_check_passes(const struct spot_check *check)
{
    for (int spot = 0; spot < SPOT_COUNT; spot++)
        if (!spot_is_right(check, spot))
            return false;
    return true;
}
