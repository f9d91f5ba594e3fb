/* All work on the program's memory starts through a gate, so that closing it cuts off a device's
   thread that is stuck in the driver and may wake at any time. */
#ifndef SHUNTBLAS_OPENCL_GATE_H
#define SHUNTBLAS_OPENCL_GATE_H

#include "base/pool.h"

#include <pthread.h>
#include <stdint.h>

struct gate {
    pthread_mutex_t lock;
    bool is_closed;
    int64_t merged_columns;
};

/* Hands the pool a batch that merges `columns` columns, unless the gate is closed. */
static inline bool gate_submit(struct gate *gate, struct batch *batch, int64_t columns)
{
    pthread_mutex_lock(&gate->lock);
    const bool is_open = !gate->is_closed;
    if (is_open) {
        gate->merged_columns += columns;
        pool_submit(batch);
    }
    pthread_mutex_unlock(&gate->lock);
    return is_open;
}

static inline void gate_close(struct gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->is_closed = true;
    pthread_mutex_unlock(&gate->lock);
}

#endif
