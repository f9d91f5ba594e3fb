/* What a trace's calls would take on the other side, by this machine's cost models. These are
   measured on first need, as in auto mode, and cached. */
#ifndef SHUNTBLAS_TOOL_REPORT_ESTIMATE_H
#define SHUNTBLAS_TOOL_REPORT_ESTIMATE_H

#include "tool/report/trace.h"

/* Seconds for all of a group's calls, or NaN if there is no telling. */

/* The library's own estimates count first, as they know the program's BLAS. */
double estimate_on_cpu(const struct call_group *group);

/* Only for calls that auto mode would consider. */
double estimate_on_gpu(const struct call_group *group);

/* Whether auto mode would consider the calls at all. */
bool estimate_applies(const struct call_group *group);

/* What a process pays to start the devices for the precisions that have been estimated. */
double estimate_start_up(void);

#endif
