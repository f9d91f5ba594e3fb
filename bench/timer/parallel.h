/* Threads for the untimed work. They end with it, so none is left spinning during a timed call. */
#ifndef BENCH_PARALLEL_H
#define BENCH_PARALLEL_H

#include <stddef.h>

typedef void range_work(void *context, size_t begin, size_t end);

/* Shares the range among threads. `item_cost` is roughly the numbers that one item touches. */
void in_parallel(range_work *work, void *context, size_t begin, size_t end, size_t item_cost);

#endif
