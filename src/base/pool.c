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

struct ticket {
    _Atomic(struct batch *) batch;
    atomic_int slice;
};

static struct {
    _Alignas(64) atomic_uint taken;
    _Alignas(64) atomic_uint issued;
    struct bell work;
    _Alignas(64) pthread_mutex_t issuing;
    pthread_once_t started;
    int workers;
    bool wants_help;
    struct ticket queue[QUEUE_LENGTH];
} pool = {.issuing = PTHREAD_MUTEX_INITIALIZER, .started = PTHREAD_ONCE_INIT};

static void run_slice(struct batch *batch, int slice)
{
    batch->run(batch, slice);
    atomic_fetch_sub(&batch->unfinished, 1);
}

bool pool_help(void)
{
    unsigned next = atomic_load(&pool.taken);
    while (next != atomic_load(&pool.issued)) {
        /* Read first: once the ticket is taken, its place may be filled again. */
        const struct ticket *const ticket = &pool.queue[next % QUEUE_LENGTH];
        struct batch *const batch = atomic_load_explicit(&ticket->batch, memory_order_relaxed);
        const int slice = atomic_load_explicit(&ticket->slice, memory_order_relaxed);
        if (!atomic_compare_exchange_weak(&pool.taken, &next, next + 1))
            continue;
        /* Waking is slow, so each thread that finds more work passes the word on. */
        if (atomic_load(&pool.work.sleepers) > 0 && next + 1 != atomic_load(&pool.issued))
            bell_ring(&pool.work, 2);
        run_slice(batch, slice);
        return true;
    }
    return false;
}

static void *work(void *unused)
{
    for (;;) {
        const unsigned heard = bell_rings(&pool.work);
        if (!pool_help())
            bell_wait(&pool.work, heard, SPIN, FOREVER);
    }
    return unused;
}

static void start_workers(void)
{
    /* One core is left for the thread that drives the device. */
    const int64_t allowed = settings_get()->threads ? settings_get()->threads : MOST_USEFUL_THREADS;
    const int64_t wanted = smaller(allowed, node_cores() - 1);
    while (pool.workers < wanted && thread_start(work, NULL, "shuntblas-copy") == 0)
        pool.workers++;
    pool.wants_help = pool.workers < smaller(allowed, 4);
}

void pool_wake(void)
{
    bell_ring(&pool.work, MOST_USEFUL_THREADS);
}

void pool_submit(struct batch *batch)
{
    pthread_once(&pool.started, start_workers);
    const int slices = batch->slices;
    atomic_store(&batch->unfinished, slices);

    pthread_mutex_lock(&pool.issuing);
    unsigned end = atomic_load(&pool.issued);
    const unsigned limit = atomic_load(&pool.taken) + QUEUE_LENGTH;
    int slice = 0;
    for (; slice < slices && end != limit; slice++, end++) {
        struct ticket *const ticket = &pool.queue[end % QUEUE_LENGTH];
        atomic_store_explicit(&ticket->batch, batch, memory_order_relaxed);
        atomic_store_explicit(&ticket->slice, slice, memory_order_relaxed);
    }
    atomic_store(&pool.issued, end);
    pthread_mutex_unlock(&pool.issuing);

    bell_ring(&pool.work, slices > 1 ? 2 : 1);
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

int pool_size(void)
{
    pthread_once(&pool.started, start_workers);
    return pool.workers;
}

bool pool_wants_help(void)
{
    pthread_once(&pool.started, start_workers);
    return pool.wants_help;
}
