#include "base/fork_join.h"

#include "base/arithmetic.h"
#include "base/node.h"
#include "base/settings.h"
#include "base/thread.h"
#include "base/undisturbed.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

/* How long a thread looks for the next job before it sleeps, and for a part's end before it gives
   way. A yield in every turn would take longer than a job. */
#define SPIN (500 * MICROSECOND)
enum { TURNS_PER_LOOK_AT_CLOCK = 256, PART_BITS = 8 };

/* When the caller has had to do this many parts of others, the threads are short of cores. For the
   next jobs, those that do run also take parts that nobody has begun. */
enum { MANY_PARTS_LEFT = 3, JOBS_WITH_STEALING = 64, STEALING_FLAG = 1 << (PART_BITS - 1) };

/* glibc's longjmp runs the handlers of this older form of pthread_cleanup_push, which cost no
   system call. pthread.h has the type, but no longer the prototypes. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *, int);

struct worker {
    /* Twice the number of the last job whose part was begun here, plus 1 once that has ended. */
    _Alignas(2 * CACHE_LINE) _Atomic uint64_t progress;
    _Alignas(2 * CACHE_LINE) struct event_count wake_ups;
    atomic_bool has_thread;
};

static struct {
    /* One cache line tells a thread all about a job. */
    _Alignas(2 * CACHE_LINE) _Atomic uint64_t announcement; /* its number, a flag and its parts */
    part_function *run;
    uint64_t job[MOST_JOB_BYTES / sizeof(uint64_t)];

    _Alignas(2 * CACHE_LINE) _Atomic(const void *) holder; /* the cleanup record of the caller */
    bool cannot_start_more;
    int jobs_with_stealing;
    struct worker workers[MOST_PARTS];
} shared;

static int parts_of(uint64_t announcement)
{
    return (int)(announcement % STEALING_FLAG);
}

static uint64_t begun(uint64_t announcement)
{
    return 2 * (announcement >> PART_BITS);
}

static bool claim(struct worker *worker, uint64_t announcement, uint64_t mark)
{
    uint64_t progress = worker->progress;
    return progress < begun(announcement) &&
           atomic_compare_exchange_strong(&worker->progress, &progress, mark);
}

static void pause_briefly(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Returns the next announcement with a part for this thread, or 0 if none has come for long. */
static uint64_t await_job(struct worker *worker, int part, uint64_t last)
{
    nanoseconds deadline = 0;
    for (unsigned turn = 1;; turn++) {
        const uint64_t announcement = shared.announcement;
        if (announcement != last && part < parts_of(announcement))
            return announcement;
        pause_briefly();
        if (turn % TURNS_PER_LOOK_AT_CLOCK != 0)
            continue;
        if (!deadline) {
            deadline = clock_now() + SPIN;
        } else if (clock_now() > deadline) {
            /* A job that comes just now is missed, and its caller then does our part. */
            if (!event_count_wait(&worker->wake_ups, event_count_read(&worker->wake_ups), 0,
                                  THREAD_LONGEST_IDLE))
                return 0;
            deadline = 0;
        }
    }
}

static void *work(void *argument)
{
    struct worker *const worker = argument;
    const int part = (int)(worker - shared.workers);
    for (uint64_t announcement = 0; (announcement = await_job(worker, part, announcement));) {
        const int parts = parts_of(announcement);
        for (int i = 0; i < (announcement & STEALING_FLAG ? parts - 1 : 1); i++) {
            const int next = 1 + (part - 1 + i) % (parts - 1);
            if (!claim(&shared.workers[next], announcement, begun(announcement)))
                continue;
            shared.run(shared.job, next, parts);
            atomic_store_explicit(&shared.workers[next].progress, begun(announcement) + 1,
                                  memory_order_release);
        }
    }
    worker->has_thread = false;
    return NULL;
}

static void forget_workers(void)
{
    memset(&shared, 0, sizeof shared);
}

/* The caller does the part of a thread that could not be started. */
static void start_thread(struct worker *worker)
{
    static bool watches_forks;
    const struct thread_state state = thread_state_save();
    watches_forks = watches_forks || pthread_atfork(NULL, NULL, forget_workers) == 0;
    worker->has_thread = true;
    shared.cannot_start_more =
        !watches_forks || thread_start(work, worker, "shuntblas-part", NULL) != 0;
    thread_state_restore(&state);
}

int fork_join_width(void)
{
    /* Counting the cores allocates and reads files, which a handler's longjmp must not interrupt.
     */
    const struct thread_state state = thread_state_save();
    const int64_t threads = settings_get()->threads;
    const int64_t allowed = smaller(node_cores(), node_thread_limit());
    thread_state_restore(&state);
    return (int)smaller(allowed, threads ? smaller(threads, MOST_PARTS) : MOST_PARTS);
}

/* Withdraws the parts that have not begun, waits for the rest, and frees the threads. */
static void finish(void *holder)
{
    if (shared.holder != holder)
        return;
    const uint64_t announcement = shared.announcement;
    const uint64_t ended = begun(announcement) + 1;
    for (int part = 1; part < parts_of(announcement); part++) {
        struct worker *const worker = &shared.workers[part];
        claim(worker, announcement, ended);
        for (unsigned turn = 1; worker->progress < ended; turn++)
            if (turn % (16 * TURNS_PER_LOOK_AT_CLOCK) == 0)
                sched_yield();
            else
                pause_briefly();
    }
    atomic_store_explicit(&shared.holder, NULL, memory_order_release);
}

static void share(part_function *run, const void *job, size_t job_bytes, int parts)
{
    const uint64_t announcement = ((shared.announcement >> PART_BITS) + 1) << PART_BITS |
                                  (uint64_t)parts |
                                  (shared.jobs_with_stealing > 0 ? STEALING_FLAG : 0);
    shared.run = run;
    memcpy(shared.job, job, job_bytes);
    atomic_store_explicit(&shared.announcement, announcement, memory_order_release);
    for (int part = 1; part < parts; part++)
        if (shared.workers[part].wake_ups.sleepers > 0)
            event_count_notify(&shared.workers[part].wake_ups, 1);
        else if (!shared.workers[part].has_thread && !shared.cannot_start_more)
            start_thread(&shared.workers[part]);

    run(job, 0, parts);
    for (int part = 1; part < parts; part++)
        __builtin_prefetch(&shared.workers[part].progress);
    int parts_left = 0;
    for (int part = parts - 1; part > 0; part--)
        if (claim(&shared.workers[part], announcement, begun(announcement) + 1)) {
            run(job, part, parts);
            parts_left++;
        }
    shared.jobs_with_stealing = parts_left >= MANY_PARTS_LEFT
                                    ? JOBS_WITH_STEALING
                                    : (int)larger(shared.jobs_with_stealing - 1, 0);
}

void fork_join_run(part_function *run, const void *job, size_t job_bytes, int parts)
{
    struct _pthread_cleanup_buffer cleanup;
    const void *nobody = NULL;
    _pthread_cleanup_push(&cleanup, finish, &cleanup);
    if (parts > 1 && atomic_compare_exchange_strong(&shared.holder, &nobody, &cleanup))
        share(run, job, job_bytes, parts);
    else
        run(job, 0, 1);
    finish(&cleanup);
    _pthread_cleanup_pop(&cleanup, 0);
}
