/* shuntblas report: where a traced program's time went, and what offloading gained or would gain.
 */
#include "route/record.h"
#include "tool/names.h"
#include "tool/report/estimate.h"
#include "tool/values.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROWS = 15 };

enum { OPTION_TOP };

static const struct command_option options[] = {
    [OPTION_TOP] = {"top", "N", "list the N shapes that took longest (default 15)"}, {0}};

/* Some calls, their time, and the estimate for the other side. */
struct sum {
    int64_t calls;
    double seconds, elsewhere;
};

struct totals {
    struct sum gpu, cpu;
    struct sum movable; /* on the CPU, but faster on a GPU */
    struct sum unknown; /* on the CPU, and large, with no GPU to compare with */
};

static void add(struct sum *sum, const struct call_group *group, double elsewhere)
{
    sum->calls += group->calls;
    sum->seconds += group->seconds;
    sum->elsewhere += elsewhere;
}

static double estimate_elsewhere(const struct call_group *group)
{
    return reason_is_for_device(group->reason) ? estimate_on_cpu(group) : estimate_on_gpu(group);
}

static struct totals add_up(const struct trace *trace)
{
    struct totals totals = {0};
    for (const struct call_group *group = trace->groups; group < trace->groups + trace->group_count;
         group++) {
        const double elsewhere = estimate_elsewhere(group);
        add(reason_is_for_device(group->reason) ? &totals.gpu : &totals.cpu, group, elsewhere);
        if (estimate_applies(group) && !(elsewhere >= group->seconds))
            add(isnan(elsewhere) ? &totals.unknown : &totals.movable, group, elsewhere);
    }
    return totals;
}

static void print_groups(const struct trace *trace, int64_t rows, double all_seconds)
{
    printf("\n%-7s %-22s %9s %11s %6s  %-4s %-13s %11s\n", "routine", "shape", "calls", "seconds",
           "share", "side", "reason", "other side");
    struct sum rest = {0};
    for (int i = 0; i < trace->group_count; i++) {
        const struct call_group *const group = &trace->groups[i];
        if (i >= rows) {
            add(&rest, group, 0);
            continue;
        }
        printf("%-7s %-22s %9" PRId64 " %11.6f %5.1f%%  %-4s %-13s ",
               routine_to_text(&group->shape).text, shape_to_text(&group->shape).text, group->calls,
               group->seconds, all_seconds > 0 ? 100 * group->seconds / all_seconds : 0,
               report_side(
                   &(struct call_report){.reason = group->reason, .cpu_helped = group->cpu_helped}),
               reason_names[group->reason]);
        const double elsewhere = estimate_elsewhere(group);
        if (isnan(elsewhere))
            printf("%11s\n", "-");
        else
            printf("%11.6f\n", elsewhere);
    }
    if (rest.calls > 0)
        printf("%-30s %9" PRId64 " %11.6f\n", "all others", rest.calls, rest.seconds);
}

static void print_gains(const struct totals *totals)
{
    const struct sum *const gpu = &totals->gpu;
    const struct sum *const movable = &totals->movable;
    printf("\nOn the GPU: %" PRId64 " calls, %.3f s.\n", gpu->calls, gpu->seconds);
    if (isnan(gpu->elsewhere))
        puts("  There is no CPU BLAS here to estimate the gain with; see SHUNTBLAS_CPU_BLAS.");
    else if (gpu->calls > 0)
        printf("  The CPU would have taken about %.3f s: a %s of %.3f s.\n", gpu->elsewhere,
               gpu->elsewhere >= gpu->seconds ? "gain" : "loss",
               fabs(gpu->elsewhere - gpu->seconds));

    printf("On the CPU: %" PRId64 " calls, %.3f s.\n", totals->cpu.calls, totals->cpu.seconds);
    if (movable->calls > 0)
        printf("  A GPU would do %" PRId64
               " of them in about %.3f s, not %.3f s: a gain of %.3f s.\n"
               "  Starting it costs each process about %.1f s.\n",
               movable->calls, movable->elsewhere, movable->seconds,
               movable->seconds - movable->elsewhere, estimate_start_up());
    if (totals->unknown.calls > 0)
        printf("  There is no GPU here to estimate %" PRId64
               " large ones with, which took %.3f s.\n",
               totals->unknown.calls, totals->unknown.seconds);
    if (totals->cpu.calls > 0 && movable->calls + totals->unknown.calls == 0)
        puts("  None of them would gain from a GPU.");
}

static struct trace read_trace(const char *path)
{
    FILE *const file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        quit(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    struct trace trace;
    struct trace_error error;
    if (!trace_read(file, &trace, &error))
        quit(EXIT_FAILURE, "%s%s%.0" PRId64 ": %s", path, error.line ? ":" : "", error.line,
             error.cause);
    fclose(file);
    if (trace.cut_line)
        complain("%s:%" PRId64 ": the trace is cut off within this line; reporting on the calls "
                 "before it",
                 path, trace.cut_line);
    else if (trace.summarised_calls != (double)trace.calls)
        complain("%s: the trace is cut off, or a process had not ended: it has %" PRId64
                 " calls, but its summaries count %.0f",
                 path, trace.calls, trace.summarised_calls);
    return trace;
}

static int report(const struct invocation *invocation)
{
    const int64_t rows = option_integer(invocation, OPTION_TOP, 1, MOST_TRACE_GROUPS, DEFAULT_ROWS);
    const struct trace trace = read_trace(invocation->operands[0]);
    const struct totals totals = add_up(&trace);
    const double seconds = totals.gpu.seconds + totals.cpu.seconds;
    printf("%" PRId64 " calls in %d process%s took %.3f s.\n", trace.calls, trace.process_count,
           trace.process_count == 1 ? "" : "es", seconds);
    print_groups(&trace, rows, seconds);
    print_gains(&totals);
    free(trace.groups);
    return EXIT_SUCCESS;
}

const struct command report_command = {
    .name = "report",
    .summary = "Show what took the time in a log from SHUNTBLAS_LOG=calls",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = report};
