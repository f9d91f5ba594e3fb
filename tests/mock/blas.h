/* A BLAS that computes nothing, and records the calls that reach it. */
#ifndef TESTS_MOCK_BLAS_H
#define TESTS_MOCK_BLAS_H

#include "../support/invoke.h"

typedef struct {
    int calls;
    const char *symbol; /* of the last call, with its arguments */
    double reals[2];
    uint64_t words[MOST_WORDS];
} mock_record;

const mock_record *mock_blas_record(void);

/* From caller.c: makes the call from inside a shared object, and returns the record of its BLAS. */
const mock_record *mock_caller_call(any_function function, const blas_arguments *arguments);

#endif
