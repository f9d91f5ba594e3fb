#include "parallel.h"

#include <err.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 16, COST_PER_THREAD = 1 << 13 };

typedef struct {
    pthread_t thread;
    range_work *work;
    void *context;
    size_t begin, end;
} share;

static void *do_share(void *argument)
{
    const share *part = argument;
    part->work(part->context, part->begin, part->end);
    return NULL;
}

void in_parallel(range_work *work, void *context, size_t begin, size_t end, size_t item_cost)
{
    const size_t items = end - begin, wanted = items * item_cost / COST_PER_THREAD + 1;
    const size_t count = wanted < MOST_THREADS ? wanted : MOST_THREADS;
    share shares[MOST_THREADS];
    for (size_t i = 0; i < count; i++) {
        shares[i] = (share){.work = work,
                            .context = context,
                            .begin = begin + items * i / count,
                            .end = begin + items * (i + 1) / count};
        if (i + 1 == count)
            do_share(&shares[i]);
        else if (pthread_create(&shares[i].thread, NULL, do_share, &shares[i]) != 0)
            errx(EXIT_FAILURE, "cannot start a thread");
    }
    for (size_t i = 0; i + 1 < count; i++)
        pthread_join(shares[i].thread, NULL);
}
