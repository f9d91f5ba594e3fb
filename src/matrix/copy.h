/* Copies between the program's columns and dense memory, as fast as the memory bus allows. */
#ifndef SHUNTBLAS_MATRIX_COPY_H
#define SHUNTBLAS_MATRIX_COPY_H

#include "base/arithmetic.h"
#include "matrix/bit_screen.h"

enum { READ_AHEAD = 2048 }; /* bytes */

/* Lengths and strides are in bytes. */
struct columns {
    char *to;
    const char *from;
    int64_t to_stride, from_stride;
    int64_t length, count;
};

/* With `streaming`, the stores bypass the caches. */
void copy_columns(struct columns columns, bool streaming);

/* Also screens the values while they are in registers, and returns whether they all pass. */
bool copy_and_screen(struct columns columns, const struct bit_screen *screen, bool streaming);

/* Moves lines from this core's cache to the shared one. A device that writes them next is slow if a
   core still holds them. */
void copy_let_go(char *memory, int64_t bytes);

/* Makes streamed stores visible. Call it before telling another thread or a device of a copy. */
void copy_publish(void);

#endif
