/* A plug-in whose functions each use blas.c in one way. The environment's ON_OPEN and ON_CLOSE make
   its constructor and destructor call too. */
#include "routines.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

void multiply(void), multiply_elsewhere(void), invert(void), invert_by_jump(void), probe(void);
void wrapper(GEMM_PARAMETERS);

void multiply(void)
{
    MULTIPLY(dgemm_);
}

void multiply_elsewhere(void)
{
    puts("again");
    MULTIPLY(dgemm_);
}

void invert(void)
{
    const integer one[] = {1, -1};
    integer info = 5;
    double a = 4;
    dtrtri_("L", "N", one, &a, one, &info, 7, 9);
    if (a != 0.25 || info != 0)
        abort();
}

void invert_by_jump(void)
{
    const integer one[] = {1, -1};
    integer info = 5;
    double a = 1;
    dgetri_(one, &a, one, one, &a, one, &info);
    if (info != 0)
        abort();
}

#ifdef WRAPS
void wrapper(GEMM_PARAMETERS)
{
    dgemm_(GEMM_ARGUMENTS);
}
#endif

void dgesv_64_(void) __attribute__((weak));

void probe(void)
{
    puts(dgesv_64_ ? "found" : "absent");
}

static void *multiply_on_thread(void *unused)
{
    multiply();
    return unused;
}

static void await_thread(const char *variable)
{
    pthread_t thread;
    if (getenv(variable) && pthread_create(&thread, NULL, multiply_on_thread, NULL) == 0)
        pthread_join(thread, NULL);
}

__attribute__((constructor)) static void opening(void)
{
    await_thread("ON_OPEN");
}

__attribute__((destructor)) static void closing(void)
{
    await_thread("ON_CLOSE");
}
