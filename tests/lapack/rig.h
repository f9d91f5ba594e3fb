/* What the tests of LAPACK routines share. A precision is one of the letters s, d, c and z.
   Matrices have guard pages and marked padding: see support/storage.h. */
#ifndef TESTS_LAPACK_RIG_H
#define TESTS_LAPACK_RIG_H

#include "../support/counters.h"
#include "../support/storage.h"
#include "../support/tap.h"

/* Calls a Fortran routine as a program would: LAPACK('d', "potrf", "L", INT(n), MATRIX(a), &info).
 */
#define LAPACK(precision, stem, ...)                                                               \
    lapack_call_with(precision, stem, (const void *[]){__VA_ARGS__},                               \
                     sizeof(const void *[]){__VA_ARGS__} / sizeof(void *))
#define INT(value) (&(int){(int)(value)})
#define MATRIX(matrix) (matrix).data, INT((matrix).leading)

void lapack_call_with(char precision, const char *stem, const void *const *arguments, size_t count);

/* Between these two, calls stay on the CPU. They do not nest. */
void cpu_begin(void);
void cpu_end(void);

double epsilon_of(char precision);

/* From -1 to 1, and the same on every run. */
double random_real(void);

/* Every element is a marked NaN until it is set. Free it with storage_free. */
test_matrix matrix_new(char precision, int64_t rows, int64_t columns);
test_matrix matrix_random(char precision, int64_t rows, int64_t columns);
test_matrix matrix_clone(const test_matrix *matrix);

/* The remaining matrices are in precision z. */
test_matrix matrix_identity(int64_t order);

/* The first rows and columns of a matrix. `part` is 'A' for all, 'L' or 'U' for a triangle and
   zeros, and 'l' or 'u' for a triangle with a unit diagonal. */
test_matrix matrix_part(const test_matrix *matrix, char part, int64_t rows, int64_t columns);

/* The Hermitian matrix that has this triangle, 'L' or 'U'. */
test_matrix matrix_hermitian(const test_matrix *matrix, char uplo);

/* op(a) op(b), where an op is 'N', 'T' or 'C'. */
test_matrix matrix_product(const test_matrix *a, char op_a, const test_matrix *b, char op_b);

/* The 1-norm of a, and of a - b. NaN if any element is. */
double matrix_norm(const test_matrix *a);
double matrix_distance(const test_matrix *a, const test_matrix *b);

/* Whether error <= limit, and so not NaN. Complains if not. */
bool within(const char *what, double error, double limit);

#endif
