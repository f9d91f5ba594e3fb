#include "stream/engine.h"

#include "base/arithmetic.h"
#include "cpu/execute.h"
#include "matrix/pieces.h"
#include "stream/shares.h"

#include <stddef.h>

/* Below this order, a triangle that does not fit is not worth cutting further. */
enum { SMALLEST_CUT_TRIANGLE = 16 };

struct rescue {
    const struct call *call;
    struct cpu_library *cpu;
    int64_t columns_done;
};

static enum outcome worse(enum outcome a, enum outcome b)
{
    return a > b ? a : b;
}

static void run_on_cpu(const struct team *team, const struct call *call, struct region region)
{
    if (team->cpu)
        cpu_execute(team->cpu, call, region);
}

/* Follows the plan's downloads, whose order is safe for calls that work in place. */
static bool rescue_step(void *context, const struct step *step)
{
    struct rescue *const rescue = context;
    if (step->kind != STEP_DOWNLOAD)
        return true;
    struct region left = step->download.region;
    const int64_t done = smaller(rescue->columns_done, range_length(left.along[RIGHT]));
    rescue->columns_done -= done;
    if (step->download.last_column_first)
        left.along[RIGHT].end -= done;
    else
        left.along[RIGHT].begin += done;
    cpu_execute(rescue->cpu, rescue->call, left);
    return true;
}

static enum outcome run_pieces(const struct call *call, struct region region,
                               const struct team *team)
{
    const struct pieces pieces = call_pieces(call, region);
    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; i < pieces.count; i++)
        outcome = worse(outcome, engine_run(&pieces.calls[i], team));
    return outcome;
}

/* A triangle too large for a device is two smaller ones and a gemm. */
static enum outcome run_halves(const struct call *call, const struct team *team)
{
    const enum side side = call_structured_side(call);
    struct region halves[2] = {call_region(call), call_region(call)};
    halves[0].along[side].end = halves[1].along[side].begin = call_depth(call) / 2;
    const bool forwards = (call->factor[side].stored == LOWER) == (call->routine == TRSM);
    const enum outcome first = run_pieces(call, halves[!forwards], team);
    return worse(first, run_pieces(call, halves[forwards], team));
}

static enum outcome make_good(const struct call *call, struct region region,
                              struct executor *member, struct progress progress,
                              const struct team *team)
{
    if (progress.outcome == OUTCOME_DONE)
        return OUTCOME_DONE;
    if (progress.outcome == OUTCOME_SHORT_OF_MEMORY && progress.columns == 0)
        return run_pieces(call, region, &(struct team){1, {member}, {1}, team->cpu});
    if (progress.columns == 0)
        run_on_cpu(team, call, region);
    else if (team->cpu)
        plan_walk(&member->plan, rescue_step, &(struct rescue){call, team->cpu, progress.columns});
    return progress.outcome;
}

enum outcome engine_run(const struct call *call, const struct team *team)
{
    struct region regions[MOST_DEVICES];
    struct progress progress[MOST_DEVICES] = {0};
    bool planned[MOST_DEVICES] = {0};
    double given_out = 0;
    for (int i = 0; i < team->size; i++) {
        struct executor *const member = team->members[i];
        regions[i] = share_region(call, given_out, given_out + team->shares[i]);
        given_out += team->shares[i];
        if (region_is_empty(&regions[i]))
            continue;
        const struct shape shape = share_shape(call, &regions[i]);
        struct limits limits;
        progress[i].outcome = member->prepare(member, &shape, &limits);
        if (progress[i].outcome != OUTCOME_DONE)
            continue;
        planned[i] = plan_make(&member->plan, call, regions[i], &limits);
        if (!planned[i] && is_triangular(call->routine) && shape.k > SMALLEST_CUT_TRIANGLE)
            return run_halves(call, team);
        if (!planned[i])
            progress[i].outcome = OUTCOME_FAILED;
    }

    for (int i = 0; i < team->size; i++)
        if (planned[i])
            team->members[i]->start(team->members[i]);
    run_on_cpu(team, call, share_region(call, given_out, 1));
    for (int i = 0; i < team->size; i++)
        if (planned[i])
            progress[i] = team->members[i]->finish(team->members[i]);

    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; i < team->size; i++)
        outcome = worse(outcome, make_good(call, regions[i], team->members[i], progress[i], team));
    return outcome;
}

enum outcome engine_run_alone(const struct call *call, struct executor *executor)
{
    return engine_run(call, &(struct team){1, {executor}, {1}, NULL});
}
