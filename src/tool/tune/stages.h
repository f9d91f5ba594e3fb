/* The parts of the search. Each improves the session's best profile until its deadline. */
#ifndef SHUNTBLAS_TOOL_TUNE_STAGES_H
#define SHUNTBLAS_TOOL_TUNE_STAGES_H

#include "tool/tune/session.h"

/* The multiply kernel of the main class, which the other classes then take if it suits them. */
void tune_multiply(struct session *session, enum precision precision, enum shape_class shape_class);

/* These three are found on one class and given to all. */
void tune_packing(struct session *session, enum precision precision, enum shape_class shape_class);
void tune_solving(struct session *session, enum precision precision, enum shape_class shape_class);
void tune_direct(struct session *session, enum precision precision, enum shape_class shape_class);

/* Other tiles for one class. */
void tune_tiles(struct session *session, enum precision precision, enum shape_class shape_class);

/* The remaining stages change keys that need no new build. */
void tune_transfer(struct session *session, enum precision precision, enum shape_class shape_class);
void tune_panels(struct session *session, enum precision precision, enum shape_class shape_class);
void tune_switch(struct session *session, enum precision precision, enum shape_class shape_class);

#endif
