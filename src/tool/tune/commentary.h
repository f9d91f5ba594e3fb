/* What --verbose prints: a line for each duel, begun before it runs, so that a candidate that takes
   the machine down can be named. */
#ifndef SHUNTBLAS_TOOL_TUNE_COMMENTARY_H
#define SHUNTBLAS_TOOL_TUNE_COMMENTARY_H

#include "tool/tune/trial.h"

void commentary_begin(double seconds, const char *activity, const struct trial *duel);
void commentary_end(const struct trial *duel, const struct result *result);

/* How a trial has failed, to follow "it". */
const char *commentary_on_failure(enum ending ending);

#endif
