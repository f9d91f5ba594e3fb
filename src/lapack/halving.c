#include "lapack/halving.h"

#include "base/arithmetic.h"
#include "lapack/host.h"
#include "lapack/screen.h"

static int64_t factor(struct host *host, const struct system *system);

/* The factorisation of the `rows` x `cols` elements that start at (j, j). */
static struct system part_of(const struct system *system, int64_t j, int64_t rows, int64_t cols)
{
    struct system part = *system;
    part.a = host_block(system->a, j, j, rows, cols);
    part.b.cols.end = 0;
    part.first_pivot += j;
    return part;
}

static struct system first_columns(const struct system *system, int64_t count)
{
    return part_of(system, 0, system->factors == LU_FACTORS ? system->a.rows.end : count, count);
}

static struct system trailing_part(const struct system *system, int64_t j)
{
    return part_of(system, j, larger(system->a.rows.end - j, 0), system->a.cols.end - j);
}

static void shift_pivots(const struct system *system, int64_t shift)
{
    const int64_t end = system->first_pivot + system_pivot_count(system);
    for (int64_t i = system->first_pivot; i < end; i++)
        lapack_set_integer_at(system->call, system->pivots_at, i,
                              lapack_integer_at(system->call, system->pivots_at, i) + shift);
}

/* These factor the rest of a matrix whose first `done` columns are factored, and return the info of
   its trailing part. */

static int64_t continue_lu(struct host *host, const struct system *system, int64_t done)
{
    const struct system left = first_columns(system, done), rest = trailing_part(system, done);
    const struct view a = system->a;
    const int64_t rank = system_pivot_count(&left), cols = rest.a.cols.end;
    const struct view l21 = host_block(a, done, 0, rest.a.rows.end, done);
    const struct view u12 = host_block(a, 0, done, rank, cols);
    host_interchange(&left, u12, false);
    host_substitute(host, LEFT, (struct substitution){LOWER, UNIT_TRIANGULAR, 'N'}, a, u12);
    if (system_pivot_count(&rest) == 0)
        return 0;
    host_subtract_product(host, l21, u12, rest.a);
    const int64_t info = factor(host, &rest);
    host_interchange(&rest, l21, false);
    shift_pivots(&rest, done);
    return info;
}

static int64_t continue_cholesky(struct host *host, const struct system *system, int64_t done,
                                 bool has_block_below)
{
    const struct system rest = trailing_part(system, done);
    const struct view a = system->a;
    const bool is_lower = a.stored == LOWER;
    const int64_t order = rest.a.cols.end;
    const struct view beside =
        is_lower ? host_block(a, done, 0, order, done) : host_block(a, 0, done, done, order);
    if (!has_block_below)
        host_substitute(host, is_lower ? RIGHT : LEFT,
                        (struct substitution){a.stored, TRIANGULAR, 'C'}, a, beside);
    host_subtract_square(host, beside, rest.a);
    return factor(host, &rest);
}

static int64_t counted_from(int64_t done, int64_t info)
{
    return info > 0 ? done + info : 0;
}

/* Carries on after a job that wrote only the first `done` columns of the factors. */
static int64_t resume(struct host *host, const struct system *system, int64_t done)
{
    if (done == system->a.cols.end)
        return 0;
    if (system->factors == CHOLESKY_FACTOR)
        return counted_from(done, continue_cholesky(host, system, done, system->a.stored == LOWER));
    /* Those columns have had the later interchanges too, which may now come out differently. */
    const struct system rest = trailing_part(system, done);
    shift_pivots(&rest, -done);
    host_interchange(&rest, host_block(system->a, done, 0, rest.a.rows.end, done), true);
    return counted_from(done, continue_lu(host, system, done));
}

static bool can_halve(const struct device *device, const struct system *system)
{
    return smaller(system->a.rows.end, system->a.cols.end) >= 2 * lapack_choice(device).panel;
}

/* Returns LAPACK's info. LU goes on past a zero pivot, and Cholesky stops. */
static int64_t factor(struct host *host, const struct system *system)
{
    const struct system_progress progress = system_run_job(host->device, system, false);
    if (progress.outcome != OUTCOME_SHORT_OF_MEMORY)
        host->setback = outcome_worse(host->setback, progress.outcome);
    if (progress.factored > 0)
        return resume(host, system, progress.factored);
    if (progress.outcome != OUTCOME_SHORT_OF_MEMORY || !can_halve(host->device, system))
        return host_factor(system);

    const int64_t half = smaller(system->a.rows.end, system->a.cols.end) / 2;
    const struct system left = first_columns(system, half);
    const int64_t info = factor(host, &left);
    if (system->factors == CHOLESKY_FACTOR)
        return info ? info : counted_from(half, continue_cholesky(host, system, half, false));
    const int64_t later_info = counted_from(half, continue_lu(host, system, half));
    return info ? info : later_info;
}

/* Solves the columns of `b` from `done` on. */
static void solve(struct host *host, const struct system *system, int64_t done)
{
    const struct substitutions substitutions = system_substitutions(system);
    const struct view b =
        host_block(system->b, 0, done, system->b.rows.end, system->b.cols.end - done);
    if (system->trans == 'N')
        host_interchange(system, b, false);
    for (int i = 0; i < substitutions.count; i++)
        host_substitute(host, LEFT, substitutions.steps[i], system->a, b);
    if (system->trans != 'N')
        host_interchange(system, b, true);
}

/* Once parts are factored in place the call cannot be forwarded, so all values are screened first.
 */
static bool may_halve(const struct device *device, const struct system *system)
{
    const struct screen screen = lapack_screen(device, system->a.precision);
    return system->must_factor && can_halve(device, system) && screen_passes(screen, &system->a) &&
           screen_passes(screen, &system->b);
}

enum outcome system_run(struct device *device, const struct system *system, int info_at)
{
    if (!system_is_ordinary(system))
        return OUTCOME_DECLINED;
    const struct lapack_call *const call = system->call;
    const bool can_finish = host_can_finish(system);
    const struct system_progress progress = system_run_job(device, system, !can_finish);
    struct host host = {device, call, OUTCOME_DONE};
    int64_t info = 0;
    if (progress.factored > 0 || progress.solved > 0) {
        host.setback = progress.outcome;
        info = system->must_factor ? resume(&host, system, progress.factored) : 0;
    } else if (progress.outcome == OUTCOME_SHORT_OF_MEMORY && can_finish &&
               may_halve(device, system)) {
        const struct system whole = first_columns(system, system->a.cols.end);
        info = factor(&host, &whole);
    } else {
        return progress.outcome;
    }
    if (info == 0 && progress.solved < system->b.cols.end)
        solve(&host, system, progress.solved);
    lapack_set_integer(call, info_at, info);
    if (call->setback)
        *call->setback = host.setback;
    return OUTCOME_DONE;
}
