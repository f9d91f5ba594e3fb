/* Judges the result of any level-3 call without the help of a BLAS. All of it is thread-safe and
   needs little stack. Failures are explained on standard error.

       const blas_case test = square_case("dgemm", 100);
       bool right = oracle_run_on_device(&test);

   or in steps: problem_make, problem_call, oracle_check, problem_free. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "invoke.h"

/* Whether the output is right, and nothing around it has changed. Integer data must give the exact
   result, and other data must be within the usual componentwise bound. A NaN is always wrong.
   Large results are checked through their product with a random vector. */
bool oracle_check(const blas_problem *problem);

/* Calls, checks and frees a problem, which a device must solve. */
bool oracle_finish_on_device(blas_problem *problem);

/* Makes, calls, checks and frees. */
bool oracle_run(const blas_case *test);

/* Likewise, and a device must have done the work. */
bool oracle_run_on_device(const blas_case *test);

#endif
