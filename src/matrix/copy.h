/* Copies between the program's columns and dense memory, as fast as the memory bus allows. */
#ifndef SHUNTBLAS_MATRIX_COPY_H
#define SHUNTBLAS_MATRIX_COPY_H

#include <stdbool.h>
#include <stdint.h>

/* `next` is where the caller will read after this run: a short column ends before the processor
   has noticed it, so it is asked for early. With `streaming` the stores pass the caches by. */
void copy_run(char *to, const char *from, int64_t bytes, const char *next, bool streaming);

/* Must follow streaming copies before anyone else is told of them. */
void copy_publish(void);

#endif
