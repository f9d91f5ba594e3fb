/* Gathers a window of an operand into dense memory, on its way to a device. */
#ifndef SHUNTBLAS_MATRIX_STAGE_H
#define SHUNTBLAS_MATRIX_STAGE_H

#include "matrix/screen.h"

/* Writes the window, which must not be transposed, in columns `dense_stride` elements apart. What
   its structure implies is filled in, but conjugation is left to the device. Returns false if a
   value is caught by the screen. */
bool stage(const struct view *view, char *dense, int64_t dense_stride, struct screen screen,
           bool streaming);

#endif
