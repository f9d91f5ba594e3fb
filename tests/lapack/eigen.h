/* One call of a symmetric or Hermitian eigenvalue driver, and the verdict on its result. */
#ifndef TESTS_LAPACK_EIGEN_H
#define TESTS_LAPACK_EIGEN_H

#include "rig.h"

typedef struct {
    const char *stem; /* of the real routine: syev, syevd, syevr, sygv or sygvd */
    char precision, jobz, uplo;
    int n;
    int itype;     /* of sygv and sygvd; 0 for the others */
    char range;    /* of syevr; 0 stands for 'A' */
    int il, iu;    /* for range 'I' */
    double vl, vu; /* for range 'V' */
} eigen_case;

/* Element (i, j) of a real symmetric matrix of order n, for i >= j. */
typedef double matrix_formula(int i, int j, int n);

matrix_formula random_element;

typedef struct {
    eigen_case test;
    /* The other triangle of each is NaN. Only sygv and sygvd use b, which is well conditioned. */
    test_matrix given_a, given_b;
    /* These are added to the least sizes that LAPACK documents. */
    int lwork_change, lrwork_change, liwork_change;

    /* What the call leaves. */
    test_matrix a, b, w, z;
    int m, info;
    bool reports_sizes, reports_supports;
} eigen_call;

/* A complex matrix is given phases, which keep the eigenvalues of any formula but the random one.
 */
eigen_call eigen_new(eigen_case test, matrix_formula *formula);
void eigen_free(eigen_call *call);

/* Makes the call, on fresh copies of the given matrices. */
void eigen_run(eigen_call *call);

/* Whether the residuals are small, the values are the CPU library's, and nothing else was written.
   Complains if not. */
bool eigen_is_right(const eigen_call *call);

/* Makes the call, and returns whether the device ran it and it is right. */
bool eigen_is_right_on_device(eigen_call *call);

#endif
