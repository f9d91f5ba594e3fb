/* The ways to carry out a call. A backend that fails ends the program with a message. */
#ifndef BENCH_BACKEND_H
#define BENCH_BACKEND_H

#include "call.h"

typedef struct {
    const char *name;
    /* Untimed set-up: loading libraries, reserving device memory. May be NULL. */
    void (*prepare)(const blas_call *call);
    /* The whole call. Returns the seconds spent in the kernel alone, or 0 if unknown. */
    double (*run)(const blas_call *call);
} backend;

extern const backend fortran_backend, cblas_backend, cublas_backend, clblast_backend;

/* Peers are loaded at run time, so that building needs none of them. */
void *require_library(const char *name);
void *require_symbol(void *library, const char *name);

#endif
