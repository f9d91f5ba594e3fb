/* A screen in the form that copying loops apply: integer additions on 64-bit words, each of which
   holds one double or two floats. Magnitudes are ordered like their bit patterns, so adding a
   constant to one carries into its sign bit exactly when it reaches a bound. */
#ifndef SHUNTBLAS_MATRIX_BIT_SCREEN_H
#define SHUNTBLAS_MATRIX_BIT_SCREEN_H

#include "matrix/screen.h"

/* A zeroed one catches nothing. */
struct bit_screen {
    uint64_t signs;       /* the sign bits of a word */
    uint64_t above_most;  /* carries for magnitudes above the upper bound */
    uint64_t reach_least; /* carries for magnitudes that reach the lower bound */
};

struct bit_screen bit_screen_make(struct screen screen, enum precision precision);

/* These have the sign bit set for each real that is caught. `magnitudes` is a word, or a vector of
   words, with the sign bits cleared. The last term leaves out zeros. */
#define BIT_SCREEN_CATCH_LARGE(screen, magnitudes) ((magnitudes) + (screen).above_most)
#define BIT_SCREEN_CATCH(screen, magnitudes)                                                       \
    (BIT_SCREEN_CATCH_LARGE(screen, magnitudes) |                                                  \
     (~((magnitudes) + (screen).reach_least) & ((magnitudes) + ~(screen).signs)))

bool bit_screen_passes(const struct bit_screen *screen, const char *reals, int64_t bytes);

#endif
