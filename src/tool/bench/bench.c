/* shuntblas bench: times the CPU, the GPU and auto mode side by side. */
#include "cpu/execute.h"
#include "matrix/arguments.h"
#include "route/automatic.h"
#include "route/fleet.h"
#include "tool/bench/layouts.h"
#include "tool/machine.h"
#include "tool/names.h"
#include "tool/values.h"
#include "tool/workload.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_EDGE = 64, LAST_EDGE = 8192, MOST_EDGE = 65536, MOST_SWEEP_STEPS = 32 };

/* Unless its end is given, a sweep stops after a call this long. */
#define LONG_CALL_SECONDS 0.25

enum { OPTION_ROUTINE, OPTION_UP_TO, OPTION_CSV };

static const struct command_option options[] = {
    [OPTION_ROUTINE] = {"routine", "NAME", "such as sgemm, dsyrk or ztrsm (default dgemm)"},
    [OPTION_UP_TO] = {"up-to", "N", "sweep up to NxNxN (default: until a call takes 0.25 s)"},
    [OPTION_CSV] = {"csv", NULL, "print CSV, with times in seconds"},
    {0}};

struct agenda {
    int count;
    struct shape *shapes;
    bool is_sweep, may_stop_early;
};

static void add_shape(struct agenda *agenda, struct shape routine, struct shape sizes)
{
    const struct shape shape = {routine.routine, routine.precision, sizes.m, sizes.n, sizes.k};
    if (!call_of_shape(&shape, NULL, NULL, NULL, &(struct call){0}))
        quit(EXIT_USAGE, "%s has no shape %s: %s", routine_to_text(&shape).text,
             shape_to_text(&shape).text,
             is_rank_update(shape.routine) ? "M must equal N" : "K must equal M or N");
    workload_require_room(&shape);
    agenda->shapes[agenda->count++] = shape;
}

static struct agenda read_agenda(const struct invocation *invocation)
{
    const char *const *const given = invocation->values;
    struct shape routine = {.routine = GEMM, .precision = DOUBLE};
    if (given[OPTION_ROUTINE] && !routine_from_text(given[OPTION_ROUTINE], &routine))
        quit(EXIT_USAGE,
             "--routine is '%.80s' but accepts a level-3 routine, such as sgemm or ztrsm",
             given[OPTION_ROUTINE]);
    if (given[OPTION_UP_TO] && invocation->operand_count > 0)
        quit(EXIT_USAGE, "give --up-to or shapes, not both");
    const int64_t last = option_integer(invocation, OPTION_UP_TO, FIRST_EDGE, MOST_EDGE, LAST_EDGE);

    struct agenda agenda = {.is_sweep = invocation->operand_count == 0};
    agenda.may_stop_early = agenda.is_sweep && !given[OPTION_UP_TO];
    agenda.shapes = allocated(
        calloc((size_t)invocation->operand_count + MOST_SWEEP_STEPS, sizeof *agenda.shapes));
    for (int i = 0; i < invocation->operand_count; i++)
        add_shape(&agenda, routine, shape_argument(invocation->operands[i]));
    for (int64_t edge = FIRST_EDGE; agenda.is_sweep && edge <= last;
         edge = edge % 3 ? edge / 2 * 3 : edge / 3 * 4) {
        routine.m = routine.n = routine.k = edge;
        if (agenda.may_stop_early && !workload_has_room(&routine))
            break;
        add_shape(&agenda, routine, routine);
    }
    return agenda;
}

static void print_subjects(const struct shape *shape, const struct cpu_library *library)
{
    printf("%s, whole warm calls with copies\nCPU: %s, %d threads\n", routine_to_text(shape).text,
           library->path, cpu_library_threads(library));
    const struct fleet *const fleet = fleet_open();
    for (int i = 0; i < fleet->count; i++) {
        const struct traits *const traits = &fleet->devices[i]->listed->traits;
        printf("GPU: %s%s\n", traits->identity.name,
               traits->is_cpu ? " (a CPU, which auto mode never uses)" : "");
    }
    putchar('\n');
}

static int bench(const struct invocation *invocation)
{
    const struct agenda agenda = read_agenda(invocation);
    const bool is_table = !invocation->values[OPTION_CSV];
    const struct layout *const layout = is_table ? &table_layout : &csv_layout;
    struct cpu_library *const library = machine_require_cpu_blas();
    const struct call first = workload_call(&agenda.shapes[0]);
    if (!cpu_can_finish(library, &first))
        quit(EXIT_FAILURE, "%s lacks %s", library->path, routine_to_text(&agenda.shapes[0]).text);
    automatic_prepare(library, first.precision);
    if (is_table)
        print_subjects(&agenda.shapes[0], library);

    layout->print_heading();
    int64_t crossover = 0;
    for (int i = 0; i < agenda.count; i++) {
        fflush(stdout);
        const struct row row = row_measure(&agenda.shapes[i], library);
        layout->print_row(&row);
        crossover = !(row.gpu_seconds < row.cpu_seconds) ? 0 : crossover ? crossover : row.shape.n;
        if (agenda.may_stop_early && fmax(row.cpu_seconds, row.gpu_seconds) > LONG_CALL_SECONDS)
            break;
    }
    if (is_table && agenda.is_sweep && crossover)
        printf("\nThe GPU is faster from n = %" PRId64 " up.\n", crossover);
    else if (is_table && agenda.is_sweep)
        puts("\nThe GPU does not overtake the CPU in this range.");
    free(agenda.shapes);
    return EXIT_SUCCESS;
}

const struct command bench_command = {
    .name = "bench",
    .summary = "Time the CPU, the GPU and auto mode, over a sweep of sizes or given shapes",
    .operands = "[MxNxK | N]...",
    .most_operands = INT_MAX,
    .options = options,
    .run = bench};
