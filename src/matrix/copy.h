/* Copies between the program's columns and dense memory, as fast as the memory bus allows. */
#ifndef SHUNTBLAS_MATRIX_COPY_H
#define SHUNTBLAS_MATRIX_COPY_H

#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LINE = 64, READ_AHEAD = 2048 }; /* bytes */

/* Lengths and strides are in bytes. */
struct columns {
    char *to;
    const char *from;
    int64_t to_stride, from_stride;
    int64_t length, count;
};

/* With `streaming`, the stores pass the caches by. */
void copy_columns(struct columns columns, bool streaming);

/* For memory that has been read, and that a device will write next: it is slow to write lines that
   a core still holds in its own cache. */
void copy_let_go(char *memory, int64_t bytes);

/* Must follow streaming copies before anyone else is told of them. */
void copy_publish(void);

#endif
