/* A call of an LU, Cholesky or triangular routine, with its inputs and a verdict on its results. */
#ifndef TESTS_LAPACK_SYSTEM_H
#define TESTS_LAPACK_SYSTEM_H

#include "rig.h"

enum matrix_kind {
    RANDOM,
    GRADED,         /* its rows and columns are scaled over many orders of magnitude */
    ILL_CONDITIONED /* each column is near the one before */
};

typedef struct {
    const char *routine; /* without the precision's letter */
    char precision;
    char uplo, trans, diag; /* `trans` is gecon's norm too: N stands for 1, and others for I */
    int m, n, nrhs;
    enum matrix_kind kind;
} system_case;

typedef struct {
    system_case test;
    test_matrix whole; /* the matrix of the system, in precision z */
    test_matrix a, b, given_a, given_b;
    int *pivots;
    int info;
    double rcond, best_lwork;
} test_system;

/* The other triangle and a unit diagonal hold NaN. Factors that the routine takes come from the
 * CPU.
 */
test_system system_make(system_case test);
void system_free(test_system *system);

/* Puts given_a and given_b in place, and calls the routine. */
void system_call(test_system *system);

/* Whether the residuals are small, and nothing else was written. */
bool system_is_solved(test_system *system);

bool routine_is(const system_case *test, const char *routines);

#endif
