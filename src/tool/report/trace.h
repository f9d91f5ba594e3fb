/* Reads what SHUNTBLAS_LOG=calls wrote, in any number of processes, among any other lines. */
#ifndef SHUNTBLAS_TOOL_REPORT_TRACE_H
#define SHUNTBLAS_TOOL_REPORT_TRACE_H

#include "matrix/call.h"
#include "route/reason.h"

#include <stdio.h>

enum { LARGEST_TRACE_GIB = 2, MOST_TRACE_GROUPS = 1000000 };

/* The calls of one shape that went the same way for the same reason. */
struct call_group {
    struct shape shape;
    enum reason reason;
    bool cpu_helped;
    int64_t calls;
    double seconds;
    /* Over those of the calls for which the library gave one. */
    int64_t estimated_calls;
    double cpu_estimate;
};

struct trace {
    struct call_group *groups; /* the longest time first */
    int group_count, process_count;
    int64_t calls;
    double summarised_calls; /* as the processes counted them when they ended */
    int64_t cut_line;        /* the last line, if it breaks off; otherwise 0 */
};

struct trace_error {
    int64_t line; /* 0 if no line is to blame */
    char cause[160];
};

/* On success the groups are for the caller to free. */
bool trace_read(FILE *file, struct trace *trace, struct trace_error *error);

#endif
