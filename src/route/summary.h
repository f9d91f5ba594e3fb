/* Adds calls to the totals, and prints the summary at exit. */
#ifndef SHUNTBLAS_ROUTE_SUMMARY_H
#define SHUNTBLAS_ROUTE_SUMMARY_H

#include "route/record.h"
#include "route/totals.h"

#include <inttypes.h>

/* Whole numbers, so that the program's locale cannot turn the point into a comma. */
#define SECONDS_FORMAT "%" PRId64 ".%06" PRId64
#define SECONDS_OF(time) (time) / SECOND, (time) % SECOND / MICROSECOND

/* For a library that is being loaded, with the values of two variables, either of which may be
   NULL. A process may fork its workers before it makes any call, so this cannot wait for one. */
void summary_open(const char *log_level, const char *totals_path);

/* At the first call, since the program itself may have asked for a log by then. */
void summary_start(void);

/* Whether calls must be timed, for the log or for the totals file. */
bool summary_is_wanted(void);
bool summary_has_totals_file(void);

void summary_add_call(const struct call_report *report, nanoseconds time);
void summary_add_device_call(int index, const char *name);

/* The reason to show. A call was not waiting for a GPU if there turns out to be none. */
enum reason summary_reason(enum reason reason);

#endif
