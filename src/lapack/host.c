#include "lapack/host.h"

#include "base/arithmetic.h"
#include "cpu/lapack.h"
#include "device/device_set.h"
#include "matrix/arguments.h"
#include "stream/stream.h"

/* An integer argument, at the caller's width. */
union integer {
    int32_t narrow;
    int64_t wide;
};

static union integer integer(const struct lapack_call *call, int64_t value)
{
    return call->has_wide_integers ? (union integer){.wide = value}
                                   : (union integer){.narrow = (int32_t)value};
}

static enum routine square_routine(enum precision precision)
{
    return is_complex(precision) ? HERK : SYRK;
}

bool host_can_finish(const struct system *system)
{
    const struct lapack_call *const call = system->call;
    const enum precision precision = call->precision;
    return call->library && cpu_library_routine(call->library, precision, GEMM) &&
           cpu_library_routine(call->library, precision, TRSM) &&
           cpu_library_routine(call->library, precision, square_routine(precision)) &&
           cpu_lapack_has(call->library, precision, "laswp") &&
           cpu_lapack_has(call->library, precision,
                          system->factors == LU_FACTORS ? "getrf" : "potrf");
}

struct view host_block(struct view matrix, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    if (rows > 0 && cols > 0)
        matrix.origin = view_address(&matrix, row, col);
    matrix.rows = (struct range){0, rows};
    matrix.cols = (struct range){0, cols};
    return matrix;
}

/* Runs a level-3 call with the given alpha and beta = 1, unless it is empty. */
static void stream(struct host *host, struct arguments arguments, double alpha, struct view a,
                   struct view out)
{
    union element scalars[2];
    scalar_store(out.precision, &scalars[0], (struct scalar){alpha, 0});
    scalar_store(out.precision, &scalars[1], SCALAR_ONE);
    arguments.precision = out.precision;
    arguments.alpha = &scalars[0];
    arguments.beta = &scalars[1];
    arguments.a = a.origin;
    arguments.lda = a.stride;
    arguments.c = out.origin;
    arguments.ldc = out.stride;
    arguments.m = out.rows.end;
    arguments.n = out.cols.end;
    struct call call;
    if (arguments_to_call(&arguments, &call))
        host->setback = outcome_worse(
            host->setback,
            stream_run(&call, &(struct work_shares){1, {host->device}, {1}, host->call->library}));
}

static char uplo_flag(enum triangle stored)
{
    return stored == LOWER ? 'L' : 'U';
}

void host_subtract_product(struct host *host, struct view a, struct view b, struct view c)
{
    stream(host,
           (struct arguments){.routine = GEMM,
                              .trans_a = 'N',
                              .trans_b = 'N',
                              .k = a.cols.end,
                              .b = b.origin,
                              .ldb = b.stride},
           -1, a, c);
}

void host_subtract_square(struct host *host, struct view a, struct view c)
{
    stream(host,
           (struct arguments){.routine = square_routine(c.precision),
                              .uplo = uplo_flag(c.stored),
                              .trans_a = c.stored == LOWER ? 'N' : 'C',
                              .k = c.stored == LOWER ? a.cols.end : a.rows.end},
           -1, a, c);
}

void host_substitute(struct host *host, enum side side, struct substitution step, struct view t,
                     struct view b)
{
    stream(host,
           (struct arguments){.routine = TRSM,
                              .side = side == LEFT ? 'L' : 'R',
                              .uplo = uplo_flag(step.stored),
                              .trans_a = step.trans,
                              .diag = step.structure == UNIT_TRIANGULAR ? 'U' : 'N'},
           1, t, b);
}

static void *pivots_of(const struct system *system)
{
    const struct lapack_call *const call = system->call;
    return (char *)call->arguments[system->pivots_at] +
           system->first_pivot * (call->has_wide_integers ? 8 : 4);
}

void host_interchange(const struct system *system, struct view b, bool backward)
{
    if (b.cols.end == 0 || system_pivot_count(system) == 0)
        return;
    const struct lapack_call *const call = system->call;
    union integer n = integer(call, b.cols.end), lda = integer(call, b.stride);
    union integer first = integer(call, 1), last = integer(call, system_pivot_count(system));
    union integer step = integer(call, backward ? -1 : 1);
    void *const arguments[] = {&n, b.origin, &lda, &first, &last, pivots_of(system), &step};
    cpu_lapack_call(call->library, call->precision, "laswp", arguments, COUNT_OF(arguments), 0);
}

int64_t host_factor(const struct system *system)
{
    const struct lapack_call *const call = system->call;
    const struct view *const a = &system->a;
    union integer m = integer(call, a->rows.end), n = integer(call, a->cols.end);
    union integer lda = integer(call, a->stride), info = integer(call, 0);
    char uplo = uplo_flag(a->stored);
    /* A LAPACK in Fortran makes BLAS calls, which come to this library and may want the device. */
    device_set_unlock();
    if (system->factors == LU_FACTORS) {
        void *const arguments[] = {&m, &n, a->origin, &lda, pivots_of(system), &info};
        cpu_lapack_call(call->library, call->precision, "getrf", arguments, COUNT_OF(arguments), 0);
    } else {
        void *const arguments[] = {&uplo, &n, a->origin, &lda, &info};
        cpu_lapack_call(call->library, call->precision, "potrf", arguments, COUNT_OF(arguments), 1);
    }
    device_set_lock();
    return call->has_wide_integers ? info.wide : info.narrow;
}
