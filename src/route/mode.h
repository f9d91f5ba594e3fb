/* The mode in force, and the shortcut that it allows for small calls. */
#ifndef SHUNTBLAS_ROUTE_MODE_H
#define SHUNTBLAS_ROUTE_MODE_H

#include "shuntblas.h"

#include <stdatomic.h>

/* Calls of fewer multiply-adds may be forwarded without a look. It starts at 0, so that the first
   call has the settings read, and stays there while every call is to be counted. */
extern _Atomic uint64_t mode_shortcut_below __attribute__((visibility("hidden")));

shuntblas_mode mode_get(void);
void mode_set(shuntblas_mode mode);

/* In auto mode, calls of fewer multiply-adds stay on the CPU. */
uint64_t mode_small_below(void);

/* Closes the shortcut for good. */
void mode_count_every_call(void);

#endif
