/* Finds the values with which a device might not give the CPU's result, or would hide a
   floating-point exception. The CPU then does that work. No function here raises an exception. */
#ifndef SHUNTBLAS_MATRIX_SCREEN_H
#define SHUNTBLAS_MATRIX_SCREEN_H

#include "matrix/call.h"

/* Bounds on the magnitude of each real, or of each part of a complex number. A bound of 0 is no
   bound, so a zeroed screen lets every bit pattern pass. */
struct screen {
    double least; /* catches smaller magnitudes, other than zero */
    double most;  /* catches larger magnitudes, Inf and NaN */
};

/* Whether the screen catches none of the elements that the window stores. */
bool screen_passes(struct screen screen, const struct view *view);

/* Whether a device may take the call at all. That depends on alpha, but not on the matrices. */
bool screen_admits(const struct call *call, bool flushes_subnormals);

/* Factors that pass cannot overflow, underflow harmfully or make an invalid operation. If the call
   is not admitted, only zeros pass. */
struct screen screen_for_operands(const struct call *call, bool flushes_subnormals);

/* For the device's result before it is merged. It is zeroed except for trsm, whose solution can
   grow or shrink without bound. */
struct screen screen_for_result(const struct call *call, bool flushes_subnormals);

#endif
