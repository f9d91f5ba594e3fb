/* The operands of a case. Whatever the routine must not read is NaN: padding, the other triangle,
   a unit diagonal, the imaginary part of a Hermitian diagonal, and C when beta is 0. */
#ifndef TESTS_SUPPORT_PROBLEM_H
#define TESTS_SUPPORT_PROBLEM_H

#include "case.h"
#include "storage.h"

typedef struct {
    blas_case test; /* completed */
    routine_traits traits;
    test_matrix a, b;
    test_matrix c;        /* the output, which trmm and trsm call B */
    test_matrix original; /* the output as it was before the call */
} blas_problem;

/* A test may change the operands between this and the call. */
blas_problem problem_make(const blas_case *test);
void problem_free(blas_problem *problem);

/* Remembers the output and makes the inputs read-only. problem_call in invoke.h does this itself.
 */
void problem_seal(blas_problem *problem);

/* A stored matrix as the routine understands it. */
typedef struct {
    const test_matrix *stored;
    enum { FORM_GENERAL, FORM_SYMMETRIC, FORM_HERMITIAN, FORM_TRIANGULAR } form;
    bool upper, unit_diagonal;
    bool transposed, conjugated;
} operand;

operand problem_a(const blas_problem *problem);
/* The output's form over `stored`, which is the problem's `c` or `original`. */
operand problem_output(const blas_problem *problem, const test_matrix *stored);
/* `trans` is 'N', 'T' or 'C'. */
operand operand_with(operand base, char trans);

/* Whether a position lies in the part that is stored: anywhere, or in the triangle. */
bool operand_stores(const operand *matrix, int64_t row, int64_t column);
double complex operand_get(const operand *matrix, int64_t row, int64_t column);

/* A value, with the sum of the magnitudes that went into it, which bounds its rounding error. */
typedef struct {
    long double complex value;
    long double magnitude;
} bounded;

bounded *bounded_vector(int64_t length);

/* y += scale * matrix * x. The empty half of a triangle takes no part, nor does an element of x
   whose magnitude is 0. */
void operand_apply(const operand *matrix, double complex scale, const bounded *x, bounded *y);

#endif
