#include "tool/report/outcome.h"

#include "route/summary.h"
#include "tool/command.h"
#include "tool/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 8, MOST_EXPLANATIONS = 4 };

/* A gain below this share of the wall time is within the error of the estimates. */
#define NOTABLE_SHARE 0.01

static const char *const explanations[REASON_COUNT] = {
    [REASON_SMALL] = "too little arithmetic to gain from a GPU",
    [REASON_INVALID] = "a workspace query, or arguments that are invalid or unusual",
    [REASON_MODE] = "the mode is cpu",
    [REASON_SLOWER] = "the GPU, with its copies, would take longer",
    [REASON_NOT_YET] = "the calls so far did not repay waiting for the GPU",
    [REASON_WARMING_UP] = "the GPU was still being prepared; the next run will be ready sooner",
    [REASON_BUSY] = "the GPU was busy with other calls or programs",
    [REASON_NO_DEVICE] = "there is no usable GPU; see 'shuntblas info'",
    [REASON_PRECISION] = "the GPU lacks this precision",
    [REASON_ROUNDING] = "the thread does not round to nearest",
    [REASON_LIBRARY] = "the CPU library could not finish such a call after a failure",
    [REASON_MEMORY] = "the matrices do not fit the memory that the GPU may use",
    [REASON_OPERANDS] = "the matrices have values that only the CPU library handles",
    [REASON_DEVICE_FAILED] = "the GPU failed, and the CPU finished the call"};

/* The calls of one routine that ran where they did for one reason, or a sum of such rows. */
struct row {
    struct shape shape; /* only the routine and the precision */
    enum reason reason;
    int64_t calls;
    double seconds;
    double elsewhere; /* the CPU's estimate for a device's calls, else the best case; NaN if none */
};

struct outcome {
    FILE *stream;
    const struct totals *totals;
    double wall_seconds;
    struct row *rows; /* the longest time first */
    int row_count;
    struct row gpu, cpu;
};

static const char *plural(int64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void add(struct row *sum, const struct row *row)
{
    sum->calls += row->calls;
    sum->seconds += row->seconds;
    sum->elsewhere += row->elsewhere;
}

static int longest_first(const void *one, const void *other)
{
    const double a = ((const struct row *)one)->seconds, b = ((const struct row *)other)->seconds;
    return (a < b) - (a > b);
}

static struct row row_of(const struct total *total, bool on_device)
{
    const nanoseconds elsewhere = on_device ? total->cpu_estimate : total->best_case;
    return (struct row){.calls = total->calls,
                        .seconds = to_seconds(total->time),
                        .elsewhere = on_device && !elsewhere ? NAN : to_seconds(elsewhere)};
}

static void gather_routine(struct outcome *outcome, enum precision precision, enum routine routine)
{
    struct row rows[REASON_COUNT] = {0};
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        const bool on_device = reason_is_for_device(reason);
        const struct row row = row_of(&outcome->totals->of[precision][routine][reason], on_device);
        if (row.calls > 0) {
            add(&rows[summary_reason(reason)], &row);
            add(on_device ? &outcome->gpu : &outcome->cpu, &row);
        }
    }
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        rows[reason].shape = (struct shape){.routine = routine, .precision = precision};
        rows[reason].reason = reason;
        if (rows[reason].calls > 0)
            outcome->rows[outcome->row_count++] = rows[reason];
    }
}

static void gather(struct outcome *outcome)
{
    const size_t most_rows = sizeof outcome->totals->of / sizeof(struct total);
    outcome->rows = allocated(calloc(most_rows, sizeof *outcome->rows));
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        for (int routine = 0; routine < ALL_ROUTINE_COUNT; routine++)
            gather_routine(outcome, precision, (enum routine)routine);
    qsort(outcome->rows, (size_t)outcome->row_count, sizeof *outcome->rows, longest_first);
}

static void print_no_calls(const struct outcome *outcome)
{
    if (outcome->totals->processes == 0) {
        fputs("The library was never loaded, so it saw no call. The likely reasons:\n"
              "  - the program is linked statically, is set-uid, or is not a 64-bit program\n",
              outcome->stream);
        return;
    }
    fprintf(outcome->stream,
            "The library was loaded into %" PRId64 " process%s, but saw no call. The likely "
            "reasons:\n"
            "  - the program uses no level-3 BLAS, and none of the LAPACK routines that shuntblas "
            "takes\n"
            "  - its BLAS is linked statically, or looked up with dlsym\n"
            "  - the work ran in a container, on another node, or with LD_PRELOAD cleared\n",
            (int64_t)outcome->totals->processes, plural(outcome->totals->processes, "es"));
}

static void print_figures(const struct outcome *outcome, const char *name, const struct row *row)
{
    fprintf(outcome->stream, "  %-12s %9" PRId64 " %9.3f %5.0f%%", name, row->calls, row->seconds,
            100 * row->seconds / outcome->wall_seconds);
}

static void print_table(const struct outcome *outcome)
{
    FILE *const stream = outcome->stream;
    fprintf(stream, "\n  %-12s %9s %9s %6s  %-4s %s\n", "routine", "calls", "seconds", "share",
            "side", "reason");
    struct row rest = {0};
    for (int i = 0; i < outcome->row_count; i++) {
        const struct row *const row = &outcome->rows[i];
        if (i >= MOST_ROWS) {
            add(&rest, row);
            continue;
        }
        print_figures(outcome, routine_to_text(&row->shape).text, row);
        fprintf(stream, "  %-4s %s\n", reason_is_for_device(row->reason) ? "gpu" : "cpu",
                reason_names[row->reason]);
    }
    if (rest.calls > 0) {
        print_figures(outcome, "all others", &rest);
        fputc('\n', stream);
    }
    fputc('\n', stream);
}

static void print_explanations(const struct outcome *outcome)
{
    bool is_explained[REASON_COUNT] = {0};
    for (int i = 0, count = 0; i < outcome->row_count && i < MOST_ROWS; i++) {
        const enum reason reason = outcome->rows[i].reason;
        if (explanations[reason] && !is_explained[reason] && count++ < MOST_EXPLANATIONS)
            fprintf(outcome->stream, "  %s: %s\n", reason_names[reason], explanations[reason]);
        is_explained[reason] = true;
    }
}

/* Ends a sentence with the speed-up. The totals do not tell how much the calls overlapped. Taking
   all processes to run at once gives the most cautious figure; for threads there is none. */
static void print_speed_up(const struct outcome *outcome, double extra_before, double saved_after)
{
    const double processes = fmax(1, (double)outcome->totals->calling_processes);
    const double wall = outcome->wall_seconds * processes;
    if (outcome->gpu.seconds + outcome->cpu.seconds >= wall)
        fputs(", summed over threads.\n", outcome->stream);
    else
        fprintf(outcome->stream, ": a speed-up of about %.2f%s.\n",
                (wall + extra_before) / (wall - saved_after),
                processes > 1 ? ", if the processes all ran at once" : "");
}

static void print_gain(const struct outcome *outcome)
{
    const struct row *const gpu = &outcome->gpu;
    FILE *const stream = outcome->stream;
    if (gpu->calls == 0) {
        fputs("Nothing ran on a GPU, so no time was saved.\n", stream);
        return;
    }
    fprintf(stream, "On the GPU: %" PRId64 " call%s in %.3f s", gpu->calls, plural(gpu->calls, "s"),
            gpu->seconds);
    const double saved = gpu->elsewhere - gpu->seconds;
    if (isnan(saved)) {
        fputs(". Only auto mode estimates what the CPU would have taken.\n", stream);
        return;
    }
    fprintf(stream, ", where the CPU would have taken about %.3f s.\n", gpu->elsewhere);
    fprintf(stream, "  That %s %.3f s", saved >= 0 ? "saved" : "lost", fabs(saved));
    print_speed_up(outcome, saved, 0);
}

static void print_best_case(const struct outcome *outcome)
{
    const struct row *const cpu = &outcome->cpu;
    FILE *const stream = outcome->stream;
    if (cpu->calls == 0)
        return;
    fprintf(stream, "On the CPU: %" PRId64 " call%s in %.3f s", cpu->calls, plural(cpu->calls, "s"),
            cpu->seconds);
    const double savable = cpu->seconds - cpu->elsewhere;
    if (savable < NOTABLE_SHARE * outcome->wall_seconds) {
        fputs(". A GPU would gain little or nothing there.\n", stream);
    } else {
        fprintf(stream, ". At best, with a GPU that is ready, about %.3f s.\n", cpu->elsewhere);
        fprintf(stream, "  That would save %.3f s", savable);
        print_speed_up(outcome, 0, savable);
    }
    if (outcome->totals->uses_built_in_rates)
        fputs("  No GPU has been measured here, so this assumes the built-in rates of an NVIDIA "
              "H100.\n",
              stream);
}

void outcome_print(FILE *stream, const struct totals *totals, double wall_seconds)
{
    struct outcome outcome = {.stream = stream, .totals = totals, .wall_seconds = wall_seconds};
    gather(&outcome);
    fprintf(stream, "\nshuntblas: the program ran for %.3f s.\n", wall_seconds);
    if (outcome.row_count == 0) {
        print_no_calls(&outcome);
    } else {
        const double seconds = outcome.gpu.seconds + outcome.cpu.seconds;
        fprintf(stream, "The calls that the library saw took %.3f s, or %.0f%% of that", seconds,
                100 * seconds / wall_seconds);
        if (totals->calling_processes > 1)
            fprintf(stream, ", summed over %" PRId64 " processes",
                    (int64_t)totals->calling_processes);
        fputs(".\n", stream);
        print_table(&outcome);
        print_explanations(&outcome);
        print_gain(&outcome);
        print_best_case(&outcome);
    }
    free(outcome.rows);
}
