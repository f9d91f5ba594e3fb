/* Every OpenCL call is made on a thread of ours, while the program's thread only watches. So a
   driver never sees the program's stack, signals or floating-point state, and one that hangs can
   be left behind. */
#ifndef SHUNTBLAS_OPENCL_DRIVER_THREAD_H
#define SHUNTBLAS_OPENCL_DRIVER_THREAD_H

#include "base/thread.h"

typedef void driver_task(void *context);

/* This, and all that a task uses, must stay in place for good: the task may outlive its caller. */
struct driver_thread {
    void *context;
    driver_task *when_idle; /* runs once after some seconds without a task; may be NULL */
    driver_task *task;
    bool compiles, has_run;
    struct bell posted, finished;
    atomic_uint heartbeat;
    atomic_int guard;
    atomic_bool is_abandoned;
};

enum task_end { TASK_RAN, TASK_SKIPPED /* as the process is exiting */, TASK_HUNG };

/* How long a driver may take to start or to compile. */
#define SET_UP_PATIENCE (90 * SECOND)

bool driver_thread_start(struct driver_thread *thread, void *context, driver_task *when_idle);

/* One task at a time. `compiles` is as in exit_guard.h. */
void driver_thread_post(struct driver_thread *thread, driver_task *task, bool compiles);

/* Gives the thread up for good once its task has shown no progress for `patience`. */
enum task_end driver_thread_wait(struct driver_thread *thread, nanoseconds patience);

/* For the task, to show progress. */
static inline void driver_thread_beat(struct driver_thread *thread)
{
    atomic_fetch_add_explicit(&thread->heartbeat, 1, memory_order_relaxed);
}

#endif
