/* Measures what the device can do, and shares the run's time among the stages of the search. */
#ifndef SHUNTBLAS_TOOL_TUNE_SEARCH_H
#define SHUNTBLAS_TOOL_TUNE_SEARCH_H

#include "tool/tune/session.h"

/* Ends with NULL. */
extern const char *const stage_names[];

void search(struct session *session);

#endif
