/* Understands one line of the log that route/record.c writes. */
#ifndef SHUNTBLAS_TOOL_REPORT_LINE_H
#define SHUNTBLAS_TOOL_REPORT_LINE_H

#include "tool/report/trace.h"

struct log_entry {
    enum { LINE_OTHER, LINE_CALL, LINE_SUMMARY, LINE_DAMAGED } kind;
    int64_t process;
    struct call_group call; /* of one call */
    double summarised_calls;
    char problem[120];
};

/* Cuts the line up in place. One without its newline may have lost more than that. */
struct log_entry line_read(char *line, bool has_newline);

#endif
