#include "lapack/scratch.h"

#include "base/arithmetic.h"
#include "base/node.h"
#include "base/thread.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SPARES = 3 };

/* The start of a mapping. */
struct scratch {
    int64_t size;
    _Alignas(64) char bytes[];
};

/* A block belongs to the thread that takes it out of `blocks`. */
static struct {
    _Atomic(struct scratch *) blocks[MOST_SPARES];
    _Atomic nanoseconds last_use;
    atomic_bool has_releaser;
    _Atomic pid_t process; /* a forked child has neither the blocks nor the thread */
} spare;

static void release(struct scratch *scratch)
{
    if (scratch)
        munmap(scratch, (size_t)scratch->size);
}

static void release_spares(void)
{
    for (int i = 0; i < MOST_SPARES; i++)
        release(atomic_exchange(&spare.blocks[i], NULL));
}

static void *release_when_idle(void *unused)
{
    while (clock_now() - atomic_load(&spare.last_use) < SECOND)
        thread_nap(SECOND / 4);
    atomic_store(&spare.has_releaser, false);
    release_spares();
    return unused;
}

static void keep(struct scratch *scratch)
{
    for (int i = 0; i < MOST_SPARES && scratch; i++)
        scratch = atomic_exchange(&spare.blocks[i], scratch);
    release(scratch);
}

static struct scratch *take_spare(int64_t size)
{
    if (atomic_exchange(&spare.process, getpid()) != getpid()) {
        atomic_store(&spare.has_releaser, false);
        for (int i = 0; i < MOST_SPARES; i++)
            atomic_store(&spare.blocks[i], NULL);
    }
    atomic_store(&spare.last_use, clock_now());
    for (int i = MOST_SPARES - 1; i >= 0; i--) {
        struct scratch *const block = atomic_exchange(&spare.blocks[i], NULL);
        if (block && block->size >= size)
            return block;
        release(block);
    }
    return NULL;
}

struct scratch *scratch_take(int64_t bytes)
{
    const int64_t size = round_up(bytes + (int64_t)sizeof(struct scratch), 2 * MIB);
    if (size > node_memory_bytes() / 4)
        return NULL;
    struct scratch *scratch = take_spare(size);
    if (scratch)
        return scratch;
    scratch = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (scratch == MAP_FAILED)
        return NULL;
    madvise(scratch, (size_t)size, MADV_HUGEPAGE);
    madvise(scratch, (size_t)size, MADV_DONTFORK);
    scratch->size = size;
    return scratch;
}

char *scratch_bytes(struct scratch *scratch)
{
    return scratch->bytes;
}

void scratch_give_back(struct scratch *scratch)
{
    atomic_store(&spare.last_use, clock_now());
    keep(scratch);
    if (!atomic_exchange(&spare.has_releaser, true) &&
        thread_start(release_when_idle, NULL, "shuntblas-free", NULL) != 0) {
        atomic_store(&spare.has_releaser, false);
        release_spares();
    }
}
