/* A program for auto.test. It takes its arguments as steps, and fails on a wrong result.

     gemm:N:TIMES, gesv:N:TIMES   makes that many calls of order N
     until-device:N               makes products until a device has taken one
     worker                       leaves the other steps to a forked child, which ends by _exit

   It prints where each call ran, as "c" or "g", a sum of all bits of the results, and the time of
   the calls in microseconds. */
#include "support/counters.h"
#include "support/tap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void dgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc);
void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *pivots, double *b,
            const int *ldb, int *info);

enum { MOST_ORDER = 1200 };

static double a[MOST_ORDER * MOST_ORDER], b[MOST_ORDER * MOST_ORDER], c[MOST_ORDER * MOST_ORDER];
static uint64_t bits;
static int64_t microseconds;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static double entry(int index, int n)
{
    return (index % 101 - 50) / 51.0 + (index % (n + 1) == 0 ? n : 0);
}

/* Either way, `c` ends up as the matrix of entry() times `b`. Returns whether a device ran. */
static bool call(bool solves, int n)
{
    static int pivots[MOST_ORDER];
    for (int i = 0; i < n * n; i++) {
        a[i] = entry(i, n);
        b[i] = c[i] = (i % 97 + 1) / 7.0;
    }
    const uint64_t before = read_counter(SHUNTBLAS_DEVICE_CALLS);
    int info = 0;
    microseconds -= now();
    if (solves)
        dgesv_(&n, &n, a, &n, pivots, b, &n, &info);
    else
        dgemm_("N", "N", &n, &n, &n, &(double){1}, a, &n, b, &n, &(double){0}, c, &n);
    microseconds += now();
    for (int i = 0; i < n * n; i++) {
        uint64_t word;
        memcpy(&word, solves ? &b[i] : &c[i], sizeof word);
        bits = bits * 31 + word;
    }
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int p = 0; p < n; p++)
            sum += entry(i + p * n, n) * b[p + i * n];
        require(info == 0 && fabs(sum - c[i + i * n]) < 1e-8, "a right result");
    }
    return read_counter(SHUNTBLAS_DEVICE_CALLS) > before;
}

static void take_step(char *step)
{
    const char *const name = strsep(&step, ":");
    require(step != NULL, "an order");
    const int n = (int)strtol(strsep(&step, ":"), NULL, 10);
    require(n > 0 && n <= MOST_ORDER, "an order that fits");
    if (strcmp(name, "until-device") == 0)
        while (!call(false, n))
            continue;
    for (long times = step ? strtol(step, NULL, 10) : 0; times > 0; times--)
        putchar(call(strcmp(name, "gesv") == 0, n) ? 'g' : 'c');
}

int main(int count, char **steps)
{
    bool is_worker = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(steps[i], "worker") != 0) {
            take_step(steps[i]);
            continue;
        }
        fflush(stdout);
        int status = 1;
        is_worker = fork() == 0;
        if (!is_worker)
            return wait(&status) > 0 && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    printf(" %016" PRIx64 " %" PRId64 "\n", bits, microseconds);
    fflush(stdout);
    if (is_worker)
        _exit(EXIT_SUCCESS);
    return EXIT_SUCCESS;
}
