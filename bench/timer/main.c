/* time-blas: an ordinary BLAS program that times the calls that bench.py asks for. Each line of
   standard input is a request, and gets one line of output: "reply" and KEY=VALUE pairs.

     time BACKEND ROUTINE FLAGS M N K BETA ROW_MAJOR FRESH LEAST_CALLS BUDGET GIVE_UP
         FLAGS is four letters: side, uplo, and the transposes of A and B
     mode auto|cpu|gpu     passes the mode to shuntblas_set_mode
     link                  measures the link to the CUDA device */
#include "cudart.h"
#include "measure.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <shuntblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_word(void)
{
    const char *word = strtok(NULL, " \r\n");
    if (!word)
        errx(EXIT_FAILURE, "the request is cut short");
    return word;
}

static double next_number(double most)
{
    const char *word = next_word();
    char *end;
    const double number = strtod(word, &end);
    if (*end || !(number >= -most && number <= most))
        errx(EXIT_FAILURE, "'%s' is not a number up to %g", word, most);
    return number;
}

static int next_integer(void)
{
    return (int)next_number(INT_MAX);
}

static const backend *next_backend(void)
{
    static const backend *const backends[] = {&fortran_backend, &cblas_backend, &cublas_backend,
                                              &clblast_backend, NULL};
    const char *name = next_word();
    for (const backend *const *candidate = backends; *candidate; candidate++)
        if (strcmp((*candidate)->name, name) == 0)
            return *candidate;
    errx(EXIT_FAILURE, "unknown backend '%s'", name);
}

static blas_call next_call(void)
{
    blas_call call = {0};
    snprintf(call.routine, sizeof call.routine, "%s", next_word());
    const char *flags = next_word();
    if (sscanf(flags, "%c%c%c%c", &call.side, &call.uplo, &call.trans_a, &call.trans_b) != 4)
        errx(EXIT_FAILURE, "'%s' is not four flags", flags);
    call.m = next_integer();
    call.n = next_integer();
    call.k = next_integer();
    call.beta = next_number(INT_MAX);
    call.row_major = next_integer();
    if (!call_complete(&call))
        errx(EXIT_FAILURE, "there is no %s of size %dx%dx%d", call.routine, call.m, call.n, call.k);
    return call;
}

static void answer_time(void)
{
    const backend *with = next_backend();
    const blas_call call = next_call();
    measure_plan plan;
    plan.fresh_output = next_integer();
    plan.least_calls = next_integer();
    plan.budget = next_number(INT_MAX);
    plan.give_up = next_number(INT_MAX);
    const measurement result = measure(with, call, &plan);
    printf("reply seconds=%g kernel_seconds=%g error=%g calls=%d device_calls=%d\n", result.seconds,
           result.kernel_seconds, result.error, result.calls, result.warm_device_calls);
}

static void answer_mode(void)
{
    static const char *const names[] = {
        [SHUNTBLAS_MODE_AUTO] = "auto", [SHUNTBLAS_MODE_CPU] = "cpu", [SHUNTBLAS_MODE_GPU] = "gpu"};
    int (*set_mode)(shuntblas_mode) = require_symbol(RTLD_DEFAULT, "shuntblas_set_mode");
    const char *name = next_word();
    for (size_t mode = 0; mode < sizeof names / sizeof *names; mode++) {
        if (strcmp(names[mode], name) == 0 && set_mode((shuntblas_mode)mode) == 0) {
            puts("reply");
            return;
        }
    }
    errx(EXIT_FAILURE, "unknown mode '%s'", name);
}

static void answer_link(void)
{
    cuda_open();
    const link_rates rates = cuda_measure_link();
    printf("reply upload=%g download=%g two_way=%g\n", rates.upload, rates.download, rates.two_way);
}

int main(void)
{
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        const char *verb = strtok(line, " \r\n");
        if (!verb)
            continue;
        if (strcmp(verb, "time") == 0)
            answer_time();
        else if (strcmp(verb, "mode") == 0)
            answer_mode();
        else if (strcmp(verb, "link") == 0)
            answer_link();
        else
            errx(EXIT_FAILURE, "unknown request '%s'", verb);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
