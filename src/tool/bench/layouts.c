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
    const double ratio = row->cpu_seconds / row->gpu_seconds;
    printf("%-18s %10.3f ", shape_to_text(&row->shape).text, row->cpu_seconds * 1e3);
    if (isnan(ratio)) {
        printf("%10s %10.3f %s\n", "-", row->auto_seconds * 1e3, report_side(&row->automatic));
        return;
    }
    const int length = (int)fmin(round(fabs(log2(ratio)) * MARKS_PER_DOUBLING), MOST_MARKS);
    printf("%10.3f %10.3f %-4s %7.2fx  %*.*s|%.*s\n", row->gpu_seconds * 1e3,
           row->auto_seconds * 1e3, report_side(&row->automatic), ratio, MOST_MARKS,
           ratio < 1 ? length : 0, marks, ratio < 1 ? 0 : length, marks);
}

static void print_csv_heading(void)
{
    puts("routine,m,n,k,cpu_seconds,gpu_seconds,auto_seconds,auto_side,auto_reason");
}

static void print_csv_row(const struct row *row)
{
    const struct shape *const shape = &row->shape;
    printf("%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",%.9f,", routine_to_text(shape).text, shape->m,
           shape->n, shape->k, row->cpu_seconds);
    if (!isnan(row->gpu_seconds))
        printf("%.9f", row->gpu_seconds);
    printf(",%.9f,%s,%s\n", row->auto_seconds, report_side(&row->automatic),
           reason_names[row->automatic.reason]);
}

const struct layout table_layout = {print_table_heading, print_table_row};
const struct layout csv_layout = {print_csv_heading, print_csv_row};
