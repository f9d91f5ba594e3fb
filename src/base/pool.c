#include "base/pool.h"

#include "base/arithmetic.h"
#include "base/node.h"
#include "base/settings.h"
#include "base/thread.h"

#include <pthread.h>

enum {
    QUEUE_LENGTH = 4096,
    /* Beyond this many, threads only compete for the memory bus. */
    MOST_USEFUL_THREADS = 24
};

/* Long enough to bridge the gaps within a call, and between calls made back to back. */
#define SPIN (400 * MICROSECOND)

struct task {
    _Atomic(struct batch *) batch;
    atomic_int slice;
    atomic_bool is_slow;
};

static struct {
    _Alignas(64) atomic_uint taken;
    _Alignas(64) atomic_uint issued;
    struct event_count work;
    _Alignas(64) pthread_mutex_t issuing;
    pthread_once_t is_set_up;
    atomic_int wanted_workers, workers;
    struct task queue[QUEUE_LENGTH];
} pool = {.issuing = PTHREAD_MUTEX_INITIALIZER, .is_set_up = PTHREAD_ONCE_INIT};

static void run_slice(struct batch *batch, int slice)
{
    batch->run(batch, slice);
    atomic_fetch_sub(&batch->unfinished, 1);
}

static bool help(bool takes_slow)
{
    unsigned next = atomic_load(&pool.taken);
    while (next != atomic_load(&pool.issued)) {
        /* The task is read first, because its place may be filled again once it is taken. */
        const struct task *const task = &pool.queue[next % QUEUE_LENGTH];
        struct batch *const batch = atomic_load_explicit(&task->batch, memory_order_relaxed);
        const int slice = atomic_load_explicit(&task->slice, memory_order_relaxed);
        if (!takes_slow && atomic_load_explicit(&task->is_slow, memory_order_relaxed))
            return false;
        if (!atomic_compare_exchange_weak(&pool.taken, &next, next + 1))
            continue;
        /* Waking is slow, so each thread that finds more work wakes two others. */
        if (atomic_load(&pool.work.sleepers) > 0 && next + 1 != atomic_load(&pool.issued))
            event_count_notify(&pool.work, 2);
        run_slice(batch, slice);
        return true;
    }
    return false;
}

bool pool_help(void)
{
    return help(true);
}

bool pool_help_briefly(void)
{
    return help(pool.workers < 2);
}

static void start_worker(void);

/* Each new worker starts two more, which spares the submitter the time. */
static void *work(void *unused)
{
    start_worker();
    start_worker();
    for (;;) {
        const unsigned seen = event_count_read(&pool.work);
        if (!pool_help() && !event_count_wait(&pool.work, seen, SPIN, THREAD_LONGEST_IDLE))
            break;
    }
    pool.workers--;
    return unused;
}

static void start_worker(void)
{
    int count = pool.workers;
    while (count < pool.wanted_workers) {
        if (!atomic_compare_exchange_weak(&pool.workers, &count, count + 1))
            continue;
        if (thread_start(work, NULL, "shuntblas-copy", NULL) != 0)
            pool.wanted_workers = --pool.workers;
        return;
    }
}

static void forget_workers(void)
{
    pthread_mutex_init(&pool.issuing, NULL);
    pool.taken = pool.issued;
    pool.work.sleepers = pool.workers = 0;
}

static void set_up(void)
{
    /* One core is left for the server. */
    const int64_t chosen = settings_get()->threads;
    const int64_t allowed = chosen ? chosen : smaller(MOST_USEFUL_THREADS, node_thread_limit());
    pool.wanted_workers = (int)larger(smaller(allowed, node_cores() - 1) - 1, 0);
    pthread_atfork(NULL, NULL, forget_workers);
}

int pool_size(void)
{
    pthread_once(&pool.is_set_up, set_up);
    return pool.wanted_workers + 1;
}

static void wake(int most)
{
    if (pool.workers + 1 < pool_size())
        start_worker();
    event_count_notify(&pool.work, most);
}

void pool_wake(void)
{
    wake(MOST_USEFUL_THREADS);
}

void pool_submit(struct batch *batch)
{
    const int slices = batch->slices;
    atomic_store(&batch->unfinished, slices);

    pthread_mutex_lock(&pool.issuing);
    unsigned end = atomic_load(&pool.issued);
    const unsigned limit = atomic_load(&pool.taken) + QUEUE_LENGTH;
    int slice = 0;
    for (; slice < slices && end != limit; slice++, end++) {
        struct task *const task = &pool.queue[end % QUEUE_LENGTH];
        atomic_store_explicit(&task->batch, batch, memory_order_relaxed);
        atomic_store_explicit(&task->slice, slice, memory_order_relaxed);
        atomic_store_explicit(&task->is_slow, batch->is_slow, memory_order_relaxed);
    }
    atomic_store(&pool.issued, end);
    pthread_mutex_unlock(&pool.issuing);

    wake(slices > 1 ? 2 : 1);
    for (; slice < slices; slice++)
        run_slice(batch, slice);
}

bool batch_done(const struct batch *batch)
{
    return atomic_load(&batch->unfinished) == 0;
}

void batch_await(const struct batch *batch)
{
    while (!batch_done(batch))
        if (!pool_help() && !thread_spin())
            thread_nap(20 * MICROSECOND);
}
