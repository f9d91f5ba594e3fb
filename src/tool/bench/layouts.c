#include "tool/bench/layouts.h"

#include "tool/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Each mark of the chart is a factor of the square root of two. */
enum { MARKS_PER_DOUBLING = 2, MOST_MARKS = 10 };

static void print_table_heading(void)
{
    printf("%-18s %10s %10s %10s %-4s %8s  %*s|%s\n", "shape", "cpu ms", "gpu ms", "auto ms", "on",
           "cpu/gpu", MOST_MARKS, "CPU faster", "GPU faster");
}

static void print_table_row(const struct row *row)
{
    static const char marks[MOST_MARKS + 1] = "##########";
    const double ratio = row->cpu.median / row->gpu.median;
    printf("%-18s %10.3f ", shape_to_text(&row->shape).text, row->cpu.median * 1e3);
    if (isnan(ratio)) {
        printf("%10s %10.3f %s\n", "-", row->automatic.median * 1e3, report_side(&row->report));
        return;
    }
    const int length =
        (int)fmin(fmax(round(fabs(log2(ratio)) * MARKS_PER_DOUBLING), 1), MOST_MARKS);
    const enum winner winner = row_winner(row);
    printf("%10.3f %10.3f %-4s %7.2fx  %*.*s|%.*s%s\n", row->gpu.median * 1e3,
           row->automatic.median * 1e3, report_side(&row->report), ratio, MOST_MARKS,
           winner == CPU_WINS ? length : 0, marks, winner == GPU_WINS ? length : 0, marks,
           winner == WITHIN_NOISE ? " within noise" : "");
}

static void print_csv_heading(void)
{
    puts("routine,m,n,k,cpu_seconds,gpu_seconds,auto_seconds,auto_side,auto_reason");
}

static void print_csv_row(const struct row *row)
{
    const struct shape *const shape = &row->shape;
    printf("%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",%.9f,", routine_to_text(shape).text, shape->m,
           shape->n, shape->k, row->cpu.median);
    if (!isnan(row->gpu.median))
        printf("%.9f", row->gpu.median);
    printf(",%.9f,%s,%s\n", row->automatic.median, report_side(&row->report),
           reason_names[row->report.reason]);
}

const struct layout table_layout = {print_table_heading, print_table_row};
const struct layout csv_layout = {print_csv_heading, print_csv_row};
