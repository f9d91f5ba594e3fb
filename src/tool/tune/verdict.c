#include "tool/tune/verdict.h"

#include "base/arithmetic.h"
#include "model/cost.h"
#include "model/routine.h"
#include "profile/keys.h"
#include "tool/names.h"
#include "tool/tune/climb.h"
#include "tool/tune/factoring.h"
#include "tool/tune/progress.h"
#include "tool/tune/shapes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Ratios of new time to old: a class goes back to its old kernels above the first, and the whole
   profile must stay below the second. */
#define CLASS_MARGIN 1.03
#define PROFILE_MARGIN 0.99

/* The part of the run that each shape is timed for, and the bounds on that. */
#define PART_OF_RUN 1e-3
#define LEAST_EFFORT (50 * MILLISECOND)
#define MOST_EFFORT (500 * MILLISECOND)

/* One for each class, one for trsm and one for getrf. */
enum { MOST_COMPARISONS = REAL_PRECISION_COUNT * (CLASS_COUNT + 2) };

struct comparison {
    enum shape_class shape_class;
    struct shape_list list;
    struct result result;
};

struct comparisons {
    int count;
    struct comparison items[MOST_COMPARISONS];
};

static struct shape main_shape(const struct session *session, enum precision precision)
{
    const struct shape_list list = session_shapes(session, precision, session_main_class(session));
    return list.shapes[list.count - 1];
}

/* Times one step of the main class's largest call. */
static double step_seconds(struct session *session, const struct profile *profile,
                           enum precision precision, enum measure measure)
{
    const struct contest contest = {
        session, precision, measure, {1, {main_shape(session, precision)}}, 1};
    struct setup setup = setup_of(profile, precision, session_main_class(session));
    setup.gflops = (int64_t)ceil(session->capacities[precision].flops_per_second / 1e9);
    if (measure == MEASURE_PACK)
        setup.kernel.direct_below = 0;
    const struct trial trial = contest_trial(&contest, &setup);
    return session_measure(session, &trial, "the winner").seconds[HOLDER][0];
}

static bool is_changed(const struct session *session, enum precision precision,
                       enum shape_class shape_class)
{
    const struct setup old = setup_of(&session->before, precision, shape_class);
    const struct setup new = setup_of(&session->best, precision, shape_class);
    /* A lower rate cuts a launch into more pieces, but only a far lower one makes that count. */
    return memcmp(&old, &new, offsetof(struct setup, gflops)) != 0 || new.gflops > 4 * old.gflops;
}

static bool lapack_is_changed(const struct session *session)
{
    return memcmp(&session->before.lapack, &session->best.lapack, sizeof session->best.lapack) != 0;
}

static void time_both(struct session *session, struct comparison *comparison)
{
    const enum precision precision = comparison->list.shapes[0].precision;
    const bool has_two = is_lapack(comparison->list.shapes[0].routine) ||
                         is_changed(session, precision, comparison->shape_class);
    const struct trial trial = {
        .measure = MEASURE_CALL,
        .precision = precision,
        .setup_count = 1 + has_two,
        .setups = {setup_of(&session->before, precision, comparison->shape_class),
                   setup_of(&session->best, precision, comparison->shape_class)},
        .list = comparison->list,
        .effort =
            clamp(to_nanoseconds(session->aims.seconds * PART_OF_RUN), LEAST_EFFORT, MOST_EFFORT),
        .hopeless = INFINITY};
    struct result *const result = &comparison->result;
    *result = session_measure(session, &trial, "the final comparison");
    if (!has_two)
        memcpy(result->seconds[CHALLENGER], result->seconds[HOLDER], sizeof result->seconds[0]);
}

static struct comparison *add_comparison(struct session *session, struct comparisons *all,
                                         enum shape_class shape_class, struct shape_list list)
{
    struct comparison *const comparison = &all->items[all->count++];
    *comparison = (struct comparison){.shape_class = shape_class, .list = list};
    time_both(session, comparison);
    return comparison;
}

static void compare(struct session *session, enum precision precision, struct comparisons *all)
{
    session_begin(session, precision, "comparison");
    const struct shape shape = main_shape(session, precision);
    const double rate =
        shape_flops(&shape) / step_seconds(session, &session->best, precision, MEASURE_MULTIPLY);
    /* A profile's rate is that of large calls, which no other class exceeds. */
    const int64_t known =
        session_main_class(session) == CLASS_LARGE ? 0 : session->before.rates.gflops[precision];
    session->best.rates.gflops[precision] = larger((int64_t)ceil(rate / 1e9), known);

    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
        if (shape_class != session_main_class(session) &&
            !(session_tunes_class(session, shape_class) &&
              is_changed(session, precision, shape_class)))
            continue;
        struct comparison *const comparison = add_comparison(
            session, all, shape_class, session_shapes(session, precision, shape_class));
        if (result_ratio(&comparison->result) > CLASS_MARGIN) {
            session->best.kernels[precision][shape_class] =
                session->before.kernels[precision][shape_class];
            time_both(session, comparison);
        }
    }
    if (!session->aims.shape.m)
        add_comparison(session, all, CLASS_LARGE,
                       shapes_for_solving(precision, session->top_edges[precision]));
    if (lapack_is_changed(session))
        add_comparison(session, all, CLASS_LARGE, factoring_shapes(session, precision));
}

static void print_comparison(const struct session *session, const struct comparison *comparison,
                             enum role winner)
{
    for (int i = 0; i < comparison->list.count; i++) {
        const struct shape *const shape = &comparison->list.shapes[i];
        const double before = comparison->result.seconds[HOLDER][i];
        const double after = comparison->result.seconds[winner][i];
        const double rate = factoring_flops(shape) / after;
        printf("%-7s %-6s %-18s %10.3f %10.3f %8.2fx %9.1f %7.1f%%\n", routine_to_text(shape).text,
               class_names[comparison->shape_class], shape_to_text(shape).text, before * 1e3,
               after * 1e3, before / after, rate / 1e9,
               100 * rate / session->capacities[shape->precision].flops_per_second);
    }
}

/* Measures the winner's steps alone, notes the rates in it, and prints them. */
static void report_rates(struct session *session, enum precision precision)
{
    struct capacity *const capacity = &session->capacities[precision];
    const struct shape shape = main_shape(session, precision);
    const struct setup setup = setup_of(&session->best, precision, session_main_class(session));
    const double size = (double)element_bytes(precision);
    const double inputs = (double)(shape.m + shape.n) * (double)shape.k;
    const double amounts[] = {[MEASURE_MULTIPLY] = shape_flops(&shape),
                              [MEASURE_PACK] = inputs * (size + (double)kernel_packed_bytes(
                                                                    &setup.kernel.code, precision)),
                              [MEASURE_UPLOAD] = inputs * size,
                              [MEASURE_DOWNLOAD] = (double)shape.m * (double)shape.n * size};
    double rates[COUNT_OF(amounts)];
    for (enum measure measure = MEASURE_MULTIPLY; measure <= MEASURE_DOWNLOAD; measure++)
        rates[measure] =
            amounts[measure] / step_seconds(session, &session->best, precision, measure);

    /* Other work on the machine may have slowed the measurement of the peak. */
    capacity->flops_per_second = fmax(capacity->flops_per_second, rates[MEASURE_MULTIPLY]);

    struct profile_rates *const noted = &session->best.rates;
    noted->peak_gflops[precision] = (int64_t)ceil(capacity->flops_per_second / 1e9);
    noted->copy_mb_per_s = (int64_t)(capacity->copied_bytes_per_second / 1e6);
    noted->launch_us = (int64_t)ceil(capacity->launch_seconds * 1e6);
    noted->upload_mb_per_s = (int64_t)(rates[MEASURE_UPLOAD] / 1e6);
    noted->download_mb_per_s = (int64_t)(rates[MEASURE_DOWNLOAD] / 1e6);

    progress_clear();
    printf("\nIn %s precision, each step alone at %s:\n  %s\n", real_precision_names[precision],
           shape_to_text(&shape).text, candidate_multiply_keys(&setup).text);
    printf("  multiplying  %9.1f GFLOP/s, %.0f%% of the peak of %.1f\n",
           rates[MEASURE_MULTIPLY] / 1e9,
           100 * rates[MEASURE_MULTIPLY] / capacity->flops_per_second,
           capacity->flops_per_second / 1e9);
    printf("  packing      %9.1f GB/s, %.0f%% of a plain copy's %.1f\n", rates[MEASURE_PACK] / 1e9,
           100 * rates[MEASURE_PACK] / capacity->copied_bytes_per_second,
           capacity->copied_bytes_per_second / 1e9);
    printf("  uploading    %9.1f GB/s\n  downloading  %9.1f GB/s\n  launching    %9.1f us\n",
           rates[MEASURE_UPLOAD] / 1e9, rates[MEASURE_DOWNLOAD] / 1e9,
           capacity->launch_seconds * 1e6);
}

bool verdict_reach(struct session *session)
{
    struct comparisons all = {0};
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++)
        if (session_tunes_precision(session, precision))
            compare(session, precision, &all);
    double product = 1;
    for (int i = 0; i < all.count; i++)
        product *= result_ratio(&all.items[i].result);
    const bool is_faster = pow(product, 1.0 / all.count) < PROFILE_MARGIN;
    if (is_faster)
        session->best.measured = true;
    else
        session->best = session->before;
    session->best.device = session->worker.traits.identity;

    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++)
        if (session_tunes_precision(session, precision))
            report_rates(session, precision);
    printf("\nWhole calls, copies included:\n%-7s %-6s %-18s %10s %10s %9s %9s %8s\n", "routine",
           "class", "shape", "before ms", "after ms", "speed-up", "GFLOP/s", "of peak");
    for (int i = 0; i < all.count; i++)
        print_comparison(session, &all.items[i], is_faster ? CHALLENGER : HOLDER);
    return is_faster;
}
