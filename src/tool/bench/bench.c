/* shuntblas bench: times the CPU, the GPU and auto mode side by side. */
#include "cpu/binding.h"
#include "cpu/execute.h"
#include "device/device_set.h"
#include "matrix/arguments.h"
#include "route/route.h"
#include "tool/bench/layouts.h"
#include "tool/lapack_workload.h"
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
    [OPTION_ROUTINE] = {"routine", "NAME", "such as sgemm, ztrsm or dgetrf (default dgemm)"},
    [OPTION_UP_TO] = {"up-to", "N", "sweep up to NxNxN (default: until a call takes 0.25 s)"},
    [OPTION_CSV] = {"csv", NULL, "print CSV, with times in seconds"},
    {0}};

struct agenda {
    int count;
    struct shape *shapes;
    bool is_sweep, may_stop_early;
};

static const char *objection_to(const struct shape *shape)
{
    if (is_lapack(shape->routine))
        return lapack_workload_objection(shape);
    if (call_of_shape(shape, NULL, NULL, NULL, &(struct call){0}))
        return NULL;
    return is_rank_update(shape->routine) ? "M must equal N" : "K must equal M or N";
}

static void add_shape(struct agenda *agenda, struct shape routine, struct shape sizes)
{
    const struct shape shape = {routine.routine, routine.precision, sizes.m, sizes.n, sizes.k};
    const char *const objection = objection_to(&shape);
    if (objection)
        quit(EXIT_USAGE, "%s has no shape %s: %s", routine_to_text(&shape).text,
             shape_to_text(&shape).text, objection);
    workload_require_room(&shape);
    agenda->shapes[agenda->count++] = shape;
}

static struct agenda read_agenda(const struct invocation *invocation)
{
    const char *const *const given = invocation->values;
    struct shape routine = {.routine = GEMM, .precision = DOUBLE};
    if (given[OPTION_ROUTINE] && !routine_from_text(given[OPTION_ROUTINE], &routine))
        quit(
            EXIT_USAGE,
            "--routine is '%.80s' but accepts a level-3 or LAPACK routine, such as sgemm or dgetrf",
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
    const struct device_set *const set = device_set_open();
    for (int i = 0; i < set->count; i++) {
        const struct traits *const traits = device_traits(set->devices[i]);
        if (!device_stands_by(set->devices[i], shape->precision))
            printf("GPU: %s%s\n", traits->identity.name,
                   traits->is_cpu ? " (a CPU, which auto mode never uses)" : "");
    }
    putchar('\n');
}

static struct cpu_library *require_library(const struct shape *shape)
{
    if (is_lapack(shape->routine)) {
        static char symbol[sizeof(struct shape_text) + 1];
        snprintf(symbol, sizeof symbol, "%s_", routine_to_text(shape).text);
        const struct binding *const binding = binding_search(symbol, NULL, false);
        if (!binding || !binding->to.library)
            quit(EXIT_FAILURE, "no CPU library with %s was found; install one, such as OpenBLAS",
                 routine_to_text(shape).text);
        return binding->to.library;
    }
    struct cpu_library *const library = machine_require_cpu_blas();
    const struct call call = workload_call(shape);
    if (!cpu_can_finish(library, &call))
        quit(EXIT_FAILURE, "%s lacks %s", library->path, routine_to_text(shape).text);
    return library;
}

/* `crossover` is the size from which the GPU has won every row, or 0. */
static void print_conclusion(int64_t crossover, const struct row *last)
{
    if (crossover)
        printf("\nThe GPU is faster from n = %" PRId64 " up.\n", crossover);
    else if (row_winner(last) == WITHIN_NOISE)
        printf("\nAt n = %" PRId64 " the two sides are within the noise of each other.\n",
               last->shape.n);
    else
        puts("\nThe GPU does not overtake the CPU in this range.");
}

static int bench(const struct invocation *invocation)
{
    const struct agenda agenda = read_agenda(invocation);
    const bool is_table = !invocation->values[OPTION_CSV];
    const struct layout *const layout = is_table ? &table_layout : &csv_layout;
    const struct shape *const first = &agenda.shapes[0];
    struct cpu_library *const library = require_library(first);
    route_prepare(library, first->routine, first->precision);
    if (is_table)
        print_subjects(first, library);

    layout->print_heading();
    int64_t crossover = 0;
    struct row row = {0};
    for (int i = 0; i < agenda.count; i++) {
        fflush(stdout);
        row = row_measure(&agenda.shapes[i], library);
        layout->print_row(&row);
        crossover = row_winner(&row) != GPU_WINS ? 0 : crossover ? crossover : row.shape.n;
        if (agenda.may_stop_early && fmax(row.cpu.median, row.gpu.median) > LONG_CALL_SECONDS)
            break;
    }
    if (is_table && agenda.is_sweep)
        print_conclusion(crossover, &row);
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
