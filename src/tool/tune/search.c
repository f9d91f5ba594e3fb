#include "tool/tune/search.h"

#include "base/arithmetic.h"
#include "model/cost.h"
#include "tool/command.h"
#include "tool/names.h"
#include "tool/tune/climb.h"
#include "tool/tune/factoring.h"
#include "tool/tune/progress.h"
#include "tool/tune/shapes.h"
#include "tool/tune/stages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The rest of the run is for the final comparison. */
#define PART_FOR_SEARCH 0.9
/* A shape must allow this many calls in the run, at the peak rate. */
enum { LEAST_CALLS_IN_RUN = 200 };

enum stage { MULTIPLY, PACK, SOLVE, DIRECT, TILES, TRANSFER, PANELS, SWITCH, LAPACK, STAGE_COUNT };

const char *const stage_names[STAGE_COUNT + 1] = {"multiply", "pack",   "solve",  "direct", "tiles",
                                                  "transfer", "panels", "switch", "lapack"};

static const struct {
    void (*tune)(struct session *session, enum precision precision, enum shape_class shape_class);
    double weights[CLASS_COUNT]; /* shares of the time; 0 leaves a class out */
    double weight_for_shape;     /* with --shape, for its class */
} stages[STAGE_COUNT] = {
    [MULTIPLY] = {tune_multiply, {38, 0, 0, 0}, 50}, [PACK] = {tune_packing, {8, 0, 0, 0}, 10},
    [SOLVE] = {tune_solving, {7, 0, 0, 0}, 0},       [DIRECT] = {tune_direct, {0, 4, 0, 0}, 15},
    [TILES] = {tune_tiles, {0, 7, 4, 5}, 0},         [TRANSFER] = {tune_transfer, {6, 0, 0, 0}, 0},
    [PANELS] = {tune_panels, {10, 3, 2, 3}, 15},     [SWITCH] = {tune_switch, {0, 1.5, 1, 0.5}, 5},
    [LAPACK] = {tune_factoring, {8, 0, 0, 0}, 0}};

struct task {
    enum stage stage;
    enum precision precision;
    enum shape_class shape_class;
    double weight;
};

enum { MOST_TASKS = STAGE_COUNT * REAL_PRECISION_COUNT * CLASS_COUNT };

static double weight_of(const struct session *session, const struct task *task)
{
    /* Both precisions share [transfer] and [lapack], so those are tuned in double, which moves more
     * bytes. */
    const bool is_repeat = (task->stage == TRANSFER || task->stage == LAPACK) &&
                           task->precision == SINGLE && session_tunes_precision(session, DOUBLE);
    if (!(session->aims.stages >> task->stage & 1) || is_repeat ||
        !session_tunes_precision(session, task->precision) ||
        !session_tunes_class(session, task->shape_class))
        return 0;
    return session->aims.shape.m ? stages[task->stage].weight_for_shape
                                 : stages[task->stage].weights[task->shape_class];
}

static int list_tasks(const struct session *session, struct task tasks[MOST_TASKS])
{
    int count = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (int precision = DOUBLE; precision >= SINGLE; precision--) {
            for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
                struct task *const task = &tasks[count];
                *task = (struct task){stage, (enum precision)precision, shape_class, 0};
                task->weight = weight_of(session, task);
                count += task->weight > 0;
            }
        }
    }
    return count;
}

/* What a task leaves of its time goes to those that follow. */
static void run_round(struct session *session)
{
    struct task tasks[MOST_TASKS];
    const int count = list_tasks(session, tasks);
    double weight_left = 0;
    for (int i = 0; i < count; i++)
        weight_left += tasks[i].weight;
    for (const struct task *task = tasks; task < tasks + count; task++) {
        const double left = PART_FOR_SEARCH * session->aims.seconds - session->spent_seconds;
        if (left <= 0)
            return;
        session->deadline = session->spent_seconds + left * task->weight / weight_left;
        weight_left -= task->weight;
        char activity[24];
        snprintf(activity, sizeof activity, "%s %s", class_names[task->shape_class],
                 stage_names[task->stage]);
        session_begin(session, task->precision, activity);
        stages[task->stage].tune(session, task->precision, task->shape_class);
    }
}

static void refuse_slow_shape(const struct session *session, enum precision precision)
{
    const double needed = LEAST_CALLS_IN_RUN * shape_flops(&session->aims.shape) /
                          session->capacities[precision].flops_per_second;
    if (needed <= session->aims.seconds)
        return;
    progress_clear();
    quit(EXIT_USAGE, "to tune %s on this device, give --seconds %.0f or more",
         shape_to_text(&session->aims.shape).text, ceil(1.25 * needed));
}

static void prepare(struct session *session, enum precision precision)
{
    session_begin(session, precision, "peak");
    const struct trial probe = {.measure = MEASURE_CAPACITY, .precision = precision};
    const struct capacity capacity = session_measure(session, &probe, "the device").capacity;
    session->capacities[precision] = capacity;
    session->top_edges[precision] =
        shapes_top_edge(precision, &session->worker.traits, &capacity, session->aims.seconds);
    refuse_slow_shape(session, precision);
    /* The rate bounds the work of a launch, and the old one may be far too low for a candidate. */
    session->best.rates.gflops[precision] = larger((int64_t)(capacity.flops_per_second / 2e9), 1);

    /* The profile in force runs first, so that its failure is not blamed on a candidate. */
    const enum shape_class shape_class = session_main_class(session);
    struct contest contest = {session, precision, MEASURE_CALL,
                              session_shapes(session, precision, shape_class), 1};
    contest.list = (struct shape_list){1, {contest.list.shapes[contest.list.count - 1]}};
    const struct setup held = setup_of(&session->best, precision, shape_class);
    const struct trial first = contest_trial(&contest, &held);
    session_measure(session, &first, "the profile in force");
}

void search(struct session *session)
{
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++)
        if (session_tunes_precision(session, precision))
            prepare(session, precision);
    /* A gain in one stage can enable gains in another, so rounds repeat until nothing new is tried.
     */
    double spent_before;
    do {
        spent_before = session->spent_seconds;
        run_round(session);
    } while (session->spent_seconds > spent_before);
}
