/* The text of `shuntblas run --report`: one screen on what a program gained, or would gain. */
#ifndef SHUNTBLAS_TOOL_REPORT_OUTCOME_H
#define SHUNTBLAS_TOOL_REPORT_OUTCOME_H

#include "route/totals.h"

#include <stdio.h>

void outcome_print(FILE *stream, const struct totals *totals, double wall_seconds);

#endif
