/* The calling thread's rounding mode. */
#ifndef SHUNTBLAS_BASE_ROUNDING_H
#define SHUNTBLAS_BASE_ROUNDING_H

#include <stdbool.h>

/* Whether every floating-point control register says to round to nearest. */
bool rounding_is_to_nearest(void);

#endif
