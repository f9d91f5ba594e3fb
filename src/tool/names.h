/* Routines and shapes as users and the log write them. */
#ifndef SHUNTBLAS_TOOL_NAMES_H
#define SHUNTBLAS_TOOL_NAMES_H

#include "matrix/call.h"

struct shape_text {
    char text[64];
};

/* MxNxK. */
struct shape_text shape_to_text(const struct shape *shape);

/* Such as "dgemm". */
struct shape_text routine_to_text(const struct shape *shape);

/* Sets the shape's routine and precision, if the text names a routine of level 3 or LAPACK. */
bool routine_from_text(const char *text, struct shape *shape);

#endif
