#include "tool/tune/stages.h"

#include "base/arithmetic.h"
#include "tool/tune/climb.h"
#include "tool/tune/shapes.h"

#include <math.h>
#include <string.h>

/* A challenger wins if it takes less than this fraction of the holder's time. */
#define KERNEL_MARGIN 0.99
#define CALL_MARGIN 0.98
/* Each different kernel is one more build when a program starts. So a class takes the main class's
   even at a slight loss, and needs a good gain to leave it. */
#define SHARING_MARGIN 1.02
#define OWN_KERNEL_MARGIN 0.95

enum { FIRST_SWITCH_EDGE = 32, LAST_SWITCH_EDGE = 1024 };

static struct contest contest_in(struct session *session, enum precision precision,
                                 enum shape_class shape_class, enum measure measure)
{
    return (struct contest){session, precision, measure,
                            session_shapes(session, precision, shape_class),
                            measure == MEASURE_CALL ? CALL_MARGIN : KERNEL_MARGIN};
}

/* The best so far, with its switch point overridden. */
static struct setup switched(const struct session *session, enum precision precision,
                             enum shape_class shape_class, int64_t direct_below)
{
    struct setup setup = setup_of(&session->best, precision, shape_class);
    setup.kernel.direct_below = direct_below;
    return setup;
}

static bool is_held(const struct session *session, enum precision precision,
                    enum shape_class shape_class, const struct kernel_code *code)
{
    return memcmp(&session->best.kernels[precision][shape_class].code, code, sizeof *code) == 0;
}

/* Complex calls run on the same kernels, so these must also build and be right for them. */
static bool code_works(struct session *session, enum precision precision,
                       const struct kernel_code *code)
{
    struct trial check = {.measure = MEASURE_NOTHING,
                          .precision = precision,
                          .setup_count = 1,
                          .setups = {setup_of(&session->best, precision, CLASS_LARGE)}};
    check.setups[HOLDER].kernel.code = *code;
    return !kernel_problem(code, precision, &session->worker.traits) &&
           session_try(session, &check).ending == ENDED_WELL;
}

static void adopt_code(struct session *session, enum precision precision,
                       enum shape_class shape_class, const struct kernel_code *code)
{
    if (!is_held(session, precision, shape_class, code) && code_works(session, precision, code))
        session->best.kernels[precision][shape_class].code = *code;
}

static struct setup climbed(const struct contest *contest, const struct setup *start,
                            const struct move *moves)
{
    struct climb climb;
    climb_begin(&climb, contest, start);
    climb_by(&climb, moves);
    return climb.holder;
}

static bool family_is_wanted(const struct session *session, int64_t family)
{
    return session->aims.families >> family & 1;
}

/* Lists the most promising seeds first, as there may be no time for all. Returns how many. */
static int list_seeds(const struct session *session, enum precision precision,
                      enum shape_class shape_class, struct setup seeds[FAMILY_COUNT + 2])
{
    const struct traits *const traits = &session->worker.traits;
    const struct setup start = switched(session, precision, shape_class, 0);
    int count = 0;
    seeds[count] = start;
    count += family_is_wanted(session, start.kernel.code.family);

    /* A family that works in double whatever the precision has one best kernel for both. */
    const struct setup other =
        switched(session, precision == SINGLE ? DOUBLE : SINGLE, shape_class, 0);
    seeds[count] = start;
    seeds[count].kernel.code.family = other.kernel.code.family;
    candidate_copy_keys(&seeds[count], &other, multiply_moves);
    count += kernel_family(&other.kernel.code)->packs_doubles &&
             family_is_wanted(session, other.kernel.code.family) &&
             !kernel_problem(&seeds[count].kernel.code, precision, traits);

    const bool wants_all = session->aims.families == ~0U;
    for (int turn = 1; turn <= ON_REQUEST - wants_all; turn++) {
        for (enum family family = 0; family < FAMILY_COUNT; family++) {
            if (candidate_seed_of(family, traits)->turn != turn ||
                !family_is_wanted(session, family))
                continue;
            seeds[count] = start;
            count += candidate_seed(family, precision, traits,
                                    session->capacities[precision].vector_width,
                                    &seeds[count].kernel.code);
        }
    }
    return count;
}

static void offer_to_other_classes(struct session *session, enum precision precision,
                                   enum shape_class giver)
{
    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
        if (!session_tunes_class(session, shape_class))
            continue;
        const struct contest contest = contest_in(session, precision, shape_class, MEASURE_CALL);
        const struct setup holder = switched(session, precision, shape_class, 0);
        struct setup challenger = holder;
        challenger.kernel.code = session->best.kernels[precision][giver].code;
        if (contest_duel(&contest, &holder, &challenger) < SHARING_MARGIN)
            adopt_code(session, precision, shape_class, &challenger.kernel.code);
    }
}

void tune_multiply(struct session *session, enum precision precision, enum shape_class shape_class)
{
    struct setup seeds[FAMILY_COUNT + 2];
    const int seed_count = list_seeds(session, precision, shape_class, seeds);
    /* The climb starts from the first seed that is already in use or passes its self-check. */
    int first = 0;
    while (first < seed_count &&
           !is_held(session, precision, shape_class, &seeds[first].kernel.code) &&
           !code_works(session, precision, &seeds[first].kernel.code))
        first++;
    if (first == seed_count)
        return;
    /* A kernel alone is judged on the two largest shapes, which fill the device. */
    struct contest alone = contest_in(session, precision, shape_class, MEASURE_MULTIPLY);
    if (alone.list.count == MOST_SHAPES)
        alone.list = (struct shape_list){2, {alone.list.shapes[1], alone.list.shapes[2]}};
    struct climb climb;
    climb_begin(&climb, &alone, &seeds[first]);
    for (int i = first + 1; i < seed_count; i++)
        climb_offer(&climb, &seeds[i]);
    /* The keys of the modular family shape only its fallback, which these calls do not use. */
    if (!kernel_family(&climb.holder.kernel.code)->is_modular)
        climb_by(&climb, multiply_moves);

    const struct contest whole = contest_in(session, precision, shape_class, MEASURE_CALL);
    struct setup finalists[FINALIST_COUNT];
    const int count = climb_finalists(&climb, finalists);
    const struct setup *winner = &finalists[0];
    for (int i = 1; i < count; i++)
        if (contest_duel(&whole, winner, &finalists[i]) < CALL_MARGIN)
            winner = &finalists[i];
    const struct setup held = switched(session, precision, shape_class, 0);
    if (contest_duel(&whole, &held, winner) >= 1)
        return;
    adopt_code(session, precision, shape_class, &winner->kernel.code);
    offer_to_other_classes(session, precision, shape_class);
}

static void tune_for_all_classes(const struct contest *contest, const struct setup *start,
                                 const struct move *moves)
{
    struct session *const session = contest->session;
    const struct setup winner = climbed(contest, start, moves);
    if (memcmp(&winner, start, sizeof winner) == 0)
        return;
    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
        struct setup setup = setup_of(&session->best, contest->precision, shape_class);
        candidate_copy_keys(&setup, &winner, moves);
        if (session_tunes_class(session, shape_class))
            adopt_code(session, contest->precision, shape_class, &setup.kernel.code);
    }
}

void tune_packing(struct session *session, enum precision precision, enum shape_class shape_class)
{
    struct contest contest = contest_in(session, precision, shape_class, MEASURE_PACK);
    contest.list = (struct shape_list){1, {contest.list.shapes[contest.list.count / 2]}};
    contest.margin = CALL_MARGIN;
    const struct setup start = switched(session, precision, shape_class, 0);
    tune_for_all_classes(&contest, &start, pack_moves);
}

void tune_solving(struct session *session, enum precision precision, enum shape_class shape_class)
{
    const struct contest contest = {session, precision, MEASURE_CALL,
                                    shapes_for_solving(precision, session->top_edges[precision]),
                                    CALL_MARGIN};
    const struct setup start = setup_of(&session->best, precision, shape_class);
    tune_for_all_classes(&contest, &start, solve_moves);
}

void tune_direct(struct session *session, enum precision precision, enum shape_class shape_class)
{
    struct contest contest = contest_in(session, precision, shape_class, MEASURE_CALL);
    if (!session->aims.shape.m)
        contest.list = shapes_for_direct(precision, session->top_edges[precision]);
    const struct setup start = switched(session, precision, shape_class, ALWAYS_DIRECT);
    tune_for_all_classes(&contest, &start, direct_moves);
}

void tune_tiles(struct session *session, enum precision precision, enum shape_class shape_class)
{
    struct contest contest = contest_in(session, precision, shape_class, MEASURE_CALL);
    contest.margin = OWN_KERNEL_MARGIN;
    const struct setup start = switched(session, precision, shape_class, 0);
    const struct setup winner = climbed(&contest, &start, tile_moves);
    adopt_code(session, precision, shape_class, &winner.kernel.code);
}

void tune_transfer(struct session *session, enum precision precision, enum shape_class shape_class)
{
    struct contest contest = contest_in(session, precision, shape_class, MEASURE_CALL);
    /* The largest call is mostly arithmetic, and small calls have to live with the same keys. */
    const struct shape_list small = session_shapes(session, precision, CLASS_SMALL);
    contest.list = (struct shape_list){
        2, {small.shapes[small.count - 1], contest.list.shapes[contest.list.count / 2]}};
    const struct setup start = setup_of(&session->best, precision, shape_class);
    session->best.transfer = climbed(&contest, &start, transfer_moves).transfer;
}

void tune_panels(struct session *session, enum precision precision, enum shape_class shape_class)
{
    const struct contest contest = contest_in(session, precision, shape_class, MEASURE_CALL);
    const struct setup start = setup_of(&session->best, precision, shape_class);
    session->best.kernels[precision][shape_class] = climbed(&contest, &start, panel_moves).kernel;
}

static int64_t edge_of(const struct shape *shape)
{
    return (int64_t)cbrt((double)shape_multiply_adds(shape));
}

/* Moves the switch point past a shape, if the kernel on its other side is faster there. Returns
   whether the shape is now direct. */
static bool try_switching(struct session *session, enum shape_class shape_class,
                          const struct shape *shape)
{
    const enum precision precision = shape->precision;
    const struct contest contest = {session, precision, MEASURE_CALL, {1, {*shape}}, CALL_MARGIN};
    const struct setup holder = setup_of(&session->best, precision, shape_class);
    const int64_t edge = edge_of(shape);
    const bool is_direct = edge < holder.kernel.direct_below;
    const struct setup challenger = switched(session, precision, shape_class,
                                             is_direct ? edge - edge / 6 : edge + edge / 5 + 1);
    if (contest_duel(&contest, &holder, &challenger) >= CALL_MARGIN)
        return is_direct;
    session->best.kernels[precision][shape_class] = challenger.kernel;
    return !is_direct;
}

/* Tries ever larger shapes, until the packed kernel beats the direct one. */
void tune_switch(struct session *session, enum precision precision, enum shape_class shape_class)
{
    const struct shape_list list = session_shapes(session, precision, shape_class);
    if (session->aims.shape.m) {
        try_switching(session, shape_class, &list.shapes[0]);
        return;
    }
    const int64_t last = smaller(session->top_edges[precision] / 2, LAST_SWITCH_EDGE);
    int64_t reached = 0;
    for (int64_t edge = FIRST_SWITCH_EDGE; edge <= last; edge += edge / 2) {
        const struct shape shape = shapes_member(precision, shape_class, edge);
        if (edge_of(&shape) == reached)
            continue;
        reached = edge_of(&shape);
        if (!session_has_time(session, false) || !try_switching(session, shape_class, &shape))
            return;
    }
}
