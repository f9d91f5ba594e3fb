#include "opencl/driver_thread.h"

#include "base/arithmetic.h"
#include "opencl/exit_guard.h"
#include "opencl/host_state.h"

#define IDLE_AFTER (5 * SECOND)
#define WATCH_EVERY (100 * MILLISECOND)
/* Waking a thread takes as long as a small call, so both sides wait busily at first. */
#define SPIN_FOR_TASK (400 * MICROSECOND)
#define SPIN_FOR_END (1500 * MICROSECOND)

/* What is owed to the exit guard. The thread and its watcher race to take it; one settles it. */
enum { NOT_ENTERED, ENTERED, ENTERED_TO_COMPILE };

static bool run_guarded(struct driver_thread *thread, driver_task *task, bool compiles)
{
    if (!exit_guard_enter(compiles))
        return false;
    atomic_store(&thread->guard, compiles ? ENTERED_TO_COMPILE : ENTERED);
    struct host_state *const saved = compiles ? host_state_save() : NULL;
    task(thread->context);
    host_state_restore(saved);
    if (atomic_exchange(&thread->guard, NOT_ENTERED) != NOT_ENTERED)
        exit_guard_leave(compiles);
    return true;
}

static void *serve(void *argument)
{
    struct driver_thread *const thread = argument;
    bool has_idled = true;
    for (unsigned served = 0; !thread->is_abandoned;) {
        if (bell_wait(&thread->posted, served, SPIN_FOR_TASK, has_idled ? FOREVER : IDLE_AFTER)) {
            served++;
            thread->has_run = run_guarded(thread, thread->task, thread->compiles);
            bell_ring(&thread->finished, 1);
            has_idled = !thread->when_idle;
        } else if (!has_idled) {
            run_guarded(thread, thread->when_idle, false);
            has_idled = true;
        }
    }
    return NULL;
}

bool driver_thread_start(struct driver_thread *thread, void *context, driver_task *when_idle)
{
    thread->context = context;
    thread->when_idle = when_idle;
    return thread_start(serve, thread, "shuntblas-drive") == 0;
}

void driver_thread_post(struct driver_thread *thread, driver_task *task, bool compiles)
{
    thread->task = task;
    thread->compiles = compiles;
    bell_ring(&thread->posted, 1);
}

enum task_end driver_thread_wait(struct driver_thread *thread, nanoseconds patience)
{
    const unsigned before = bell_rings(&thread->posted) - 1;
    nanoseconds spin = SPIN_FOR_END;
    for (nanoseconds silence = 0; silence < patience; spin = 0) {
        const unsigned heartbeat = atomic_load(&thread->heartbeat);
        const nanoseconds start = clock_now();
        if (bell_wait(&thread->finished, before, spin, WATCH_EVERY)) {
            exit_guard_stand_aside();
            return thread->has_run ? TASK_RAN : TASK_SKIPPED;
        }
        /* Time that the whole process spent stopped is not the driver's fault. */
        silence += smaller(clock_now() - start, 2 * WATCH_EVERY);
        if (atomic_load(&thread->heartbeat) != heartbeat)
            silence = 0;
    }
    thread->is_abandoned = true;
    const int owed = atomic_exchange(&thread->guard, NOT_ENTERED);
    if (owed != NOT_ENTERED)
        exit_guard_write_off(owed == ENTERED_TO_COMPILE);
    return TASK_HUNG;
}
