/* The two ways of printing a benchmark, a row at a time. */
#ifndef SHUNTBLAS_TOOL_BENCH_LAYOUTS_H
#define SHUNTBLAS_TOOL_BENCH_LAYOUTS_H

#include "tool/bench/row.h"

struct layout {
    void (*print_heading)(void);
    void (*print_row)(const struct row *row);
};

/* The table has a chart of the faster side beside it. */
extern const struct layout table_layout, csv_layout;

#endif
