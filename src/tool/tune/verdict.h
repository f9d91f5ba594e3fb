/* The final comparison of the best profile found with the one in force, and the report of it. */
#ifndef SHUNTBLAS_TOOL_TUNE_VERDICT_H
#define SHUNTBLAS_TOOL_TUNE_VERDICT_H

#include "tool/tune/session.h"

/* Returns whether the new profile is faster. Either way, the session's best is then the winner,
   with the device's name and rates filled in. */
bool verdict_reach(struct session *session);

#endif
