/* repeat-dgemm THREADS CALLS SIZE...: each thread makes CALLS square dgemm calls on matrices of
   its own, taking the sizes in turn. Prints the time from the first call to the end of the last,
   and fails if a product is wrong. */
#include "support.h"

#include <cblas.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 256, MOST_SIZES = 64, LARGEST_SIZE = 32768, PERIOD = 7 };

static int calls, size_count, sizes[MOST_SIZES], largest;
static pthread_barrier_t all_ready;

typedef struct {
    pthread_t thread;
    int first_size;
    double start, end;
} caller;

/* The operands hold small integers, so the product is exact. */
static void check_entry(int n, const double *a, const double *b, const double *c, size_t index)
{
    const size_t order = (size_t)n, row = index % order, column = index / order;
    double sum = 0;
    for (size_t p = 0; p < order; p++)
        sum += a[row + p * order] * b[p + column * order];
    if (c[index] != sum)
        errx(EXIT_FAILURE, "wrong product at n = %d: %g, not %g", n, c[index], sum);
}

static void *make_calls(void *argument)
{
    caller *self = argument;
    const size_t count = (size_t)largest * (size_t)largest;
    double *a = allocate(3 * count, sizeof *a), *b = a + count, *c = b + count;
    for (size_t i = 0; i < 2 * count; i++)
        a[i] = (double)(i % PERIOD) - 2;
    pthread_barrier_wait(&all_ready);

    int n = 1;
    self->start = now();
    for (int call = 0, turn = self->first_size; call < calls; call++) {
        n = sizes[turn];
        turn = turn + 1 < size_count ? turn + 1 : 0;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
    }
    self->end = now();

    for (size_t step = 0; step <= PERIOD; step++)
        check_entry(n, a, b, c, ((size_t)n * (size_t)n - 1) * step / PERIOD);
    free(a);
    return NULL;
}

int main(int argc, char **argv)
{
    size_count = argc - 3;
    if (size_count < 1 || size_count > MOST_SIZES)
        errx(EXIT_FAILURE, "usage: repeat-dgemm THREADS CALLS SIZE... (%d at most)", MOST_SIZES);
    const int threads = parse_count(argv[1], MOST_THREADS);
    calls = parse_count(argv[2], INT_MAX);
    for (int i = 0; i < size_count; i++) {
        sizes[i] = parse_count(argv[3 + i], LARGEST_SIZE);
        largest = sizes[i] > largest ? sizes[i] : largest;
    }

    /* The first caller is the main thread, so that with one caller the program has no other. */
    static caller callers[MOST_THREADS];
    pthread_barrier_init(&all_ready, NULL, (unsigned)threads);
    for (int i = 1; i < threads; i++) {
        callers[i].first_size = i % size_count;
        if (pthread_create(&callers[i].thread, NULL, make_calls, &callers[i]) != 0)
            errx(EXIT_FAILURE, "cannot start a thread");
    }
    make_calls(&callers[0]);
    double start = callers[0].start, end = callers[0].end;
    for (int i = 1; i < threads; i++) {
        pthread_join(callers[i].thread, NULL);
        start = callers[i].start < start ? callers[i].start : start;
        end = callers[i].end > end ? callers[i].end : end;
    }
    printf("reply seconds=%.9f device_calls=%" PRIu64 "\n", end - start, device_calls());
    return EXIT_SUCCESS;
}
