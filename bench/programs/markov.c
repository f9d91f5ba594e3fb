/* markov [SCALE]: takes many distributions through twenty steps of a Markov chain, with one dgemm
   for each step. It replies as the Python programs in this folder do. */
#include "../support.h"

#include <cblas.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATES = 2800, FEWEST_STATES = 8, STEPS = 20 };
#define TOLERANCE 1e-11

static void call_if_loaded(const char *name)
{
    void (*const function)(void) = dlsym(RTLD_DEFAULT, name);
    if (function)
        function();
}

/* Each column sums to 1. Most of that is on the diagonal, so that the chain mixes slowly. */
static double *random_stochastic_matrix(size_t n, uint64_t seed)
{
    double *const matrix = allocate(n * n, sizeof *matrix);
    for (size_t j = 0; j < n; j++) {
        double leaving = 0;
        for (size_t i = 0; i < n; i++)
            leaving += matrix[i + j * n] = 0.1 * (1 + noise(seed + i + j * n)) / (double)n;
        matrix[j + j * n] += 1 - leaving;
    }
    return matrix;
}

/* Replaces x by the product of the matrix and x. */
static void apply(int n, const double *matrix, double *x)
{
    double *const product = allocate((size_t)n, sizeof *product);
    cblas_dgemv(CblasColMajor, CblasNoTrans, n, n, 1, matrix, n, x, 1, 0, product, 1);
    cblas_dcopy(n, product, 1, x, 1);
    free(product);
}

int main(int argc, char **argv)
{
    const double scale = argc > 1 ? strtod(argv[1], NULL) : 1;
    const int n = (int)fmax(FEWEST_STATES, STATES * scale);
    const size_t order = (size_t)n;
    double *const transitions = random_stochastic_matrix(order, 0);
    double *current = random_stochastic_matrix(order, order * order);
    double *next = allocate(order * order, sizeof *next);
    double *const got = allocate(2 * order, sizeof *got), *const expected = got + order;
    for (size_t i = 0; i < order; i++)
        got[i] = expected[i] = noise(i);
    apply(n, current, expected);

    call_if_loaded("sampler_start");
    const double start = now();
    for (int step = 0; step < STEPS; step++) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, transitions, n, current,
                    n, 0, next, n);
        double *const previous = current;
        current = next;
        next = previous;
    }
    const double seconds = now() - start;
    call_if_loaded("sampler_stop");

    apply(n, current, got);
    for (int step = 0; step < STEPS; step++)
        apply(n, transitions, expected);
    cblas_daxpy(n, -1, expected, 1, got, 1);
    printf("reply seconds=%.9f device_calls=%" PRIu64 " error=%g digest=0\n", seconds,
           device_calls(), cblas_dnrm2(n, got, 1) / cblas_dnrm2(n, expected, 1) / TOLERANCE);
    free(transitions);
    free(current);
    free(next);
    free(got);
    return EXIT_SUCCESS;
}
