/* The description of one level-3 call, from which a test's operands and arguments follow. */
#ifndef TESTS_SUPPORT_CASE_H
#define TESTS_SUPPORT_CASE_H

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

enum { ROUTINE_COUNT = 30 };
extern const char *const all_routines[ROUTINE_COUNT];

typedef enum { VIA_COLUMN_MAJOR, VIA_ROW_MAJOR, VIA_FORTRAN, INTERFACE_COUNT } blas_interface;

/* What surrounds the name of a symbol, such as "scipy_" and "64_". Null means nothing. */
typedef struct {
    const char *prefix, *suffix;
    bool wide; /* integers have 64 bits */
} spelling;

/* Only routine, the sizes and alpha have to be given. */
typedef struct {
    const char *routine; /* such as "dgemm" */
    blas_interface via;
    spelling spelling;
    /* Fortran's letters; 0 means 'L', 'U', 'N', 'N' and 'N'. */
    char side, uplo, trans_a, trans_b, diag;
    bool lower_case; /* how Fortran's letters are passed */
    /* As the routine names them: rank updates ignore m, and routines with a side ignore k. */
    int64_t m, n, k;
    double complex alpha, beta; /* an imaginary part that the routine cannot take is dropped */
    int64_t padding[3];         /* leading dimension less its minimum, for A, B and the output */
    bool rounded;               /* real numbers, in place of integers whose products are exact */
    uint64_t seed;
} blas_case;

typedef enum {
    FAMILY_GENERAL,   /* gemm */
    FAMILY_SYMMETRIC, /* symm, hemm */
    FAMILY_RANK_K,    /* syrk, herk */
    FAMILY_RANK_2K,   /* syr2k, her2k */
    FAMILY_TRIANGULAR /* trmm, trsm */
} routine_family;

typedef struct {
    routine_family family;
    bool is_single, is_complex, is_hermitian;
    bool solves, updates_triangle, has_side, has_b;
    bool real_alpha, real_beta;
} routine_traits;

routine_traits traits_of(const char *routine);

/* Column-major, of order n, with alpha = 2 and beta = 3. */
blas_case square_case(const char *routine, int64_t n);

/* Sizes that differ and fill no tile, complex scalars, and padding. */
blas_case awkward_case(const char *routine);

/* Any interface, flags, padding and scalars but alpha = 0, with sizes in the given range. */
blas_case random_case(const char *routine, uint64_t *state, int64_t min_size, int64_t max_size);

/* Tries a case through each interface with each valid combination of flags, until one fails. */
bool all_variants_pass(const blas_case *test, bool (*passes)(const blas_case *variant));

/* Whether the test passes for each of the 30 routines. */
bool all_routines_pass(bool (*passes)(const char *routine));

/* The same call with defaults filled in and all three sizes set: the output is m x n, and k is the
   inner dimension. */
blas_case completed_case(const blas_case *test);

/* Writes the case to standard error. */
void print_case(const blas_case *test);

uint64_t next_random(uint64_t *state);
int64_t random_between(uint64_t *state, int64_t lowest, int64_t highest);

#endif
