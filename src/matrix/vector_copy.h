/* Copies between a strided vector and a contiguous one.

   NumPy transposes every matrix on its way to and from LAPACK, with one ?copy for each column. Each
   element of such a call lies in a cache line and often a page of its own, and the next call wants
   the neighbouring elements. We recognise such a sweep over a matrix, and share its calls among
   threads so that each thread's rows stay in its caches. Every call is complete when it returns. */
#ifndef SHUNTBLAS_MATRIX_VECTOR_COPY_H
#define SHUNTBLAS_MATRIX_VECTOR_COPY_H

#include <stdbool.h>
#include <stdint.h>

/* Shorter vectors stay in one core's caches. */
enum { SHORTEST_SWEPT_VECTOR = 512 };

struct vector_copy {
    const char *from;
    char *to;
    int64_t count, from_step, to_step; /* in elements */
    int64_t element_bytes;
};

/* Returns false, having written nothing, if the CPU library should make the copy. `count_threads`
   tells how many threads that would use, and may be NULL. */
bool vector_copy_take(const struct vector_copy *copy, int (*count_threads)(void));

#endif
