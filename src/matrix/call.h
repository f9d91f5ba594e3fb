/* The one form that every level-3 call has inside the library:

       out(i, j) = alpha * sum over p of factor[LEFT](i, p) * factor[RIGHT](j, p) + beta * out(i, j)

   `out` is column-major. The right factor is kept transposed, so both factors have the depth p as
   their column index, and code written for one side serves the other.

   In symm, hemm, trmm and trsm one factor has structure. In trmm and trsm the other is `out`
   itself, and trsm undoes the product. In the rank updates `out` has one stored triangle, and the
   rank-2k ones add a second term with the factors exchanged. gemmt is a rank update whose two
   factors are unrelated. */
#ifndef SHUNTBLAS_MATRIX_CALL_H
#define SHUNTBLAS_MATRIX_CALL_H

#include "matrix/view.h"

enum routine { GEMM, SYMM, HEMM, SYRK, HERK, SYR2K, HER2K, TRMM, TRSM, GEMMT, ROUTINE_COUNT };

/* The left factor goes with the rows of `out`, the right with its columns. */
enum side { LEFT, RIGHT, SIDE_COUNT };

/* Where one operand of each product of a batch lies: at listed addresses, or else a fixed number of
   elements after the one before. */
struct batch_operand {
    void *const *origins;
    int64_t stride;
};

/* See batch.h. */
struct product_batch {
    int64_t count; /* 0 or 1 for a plain call */
    struct batch_operand factor[SIDE_COUNT], out;
};

struct call {
    enum routine routine;
    enum precision precision;
    struct scalar alpha, beta;
    struct view factor[SIDE_COUNT], out;
    struct product_batch batch;
};

/* A rectangle of `out`, counted from its corner. */
struct region {
    struct range along[SIDE_COUNT];
};

/* A call without its data. */
struct shape {
    enum routine routine;
    enum precision precision;
    int64_t m, n, k;
};

/* Without the precision's letter: "gemm". */
extern const char *const routine_names[ROUTINE_COUNT + 1];

static inline enum side other_side(enum side side)
{
    return side == LEFT ? RIGHT : LEFT;
}

static inline bool is_rank_update(enum routine routine)
{
    return routine == SYRK || routine == HERK || routine == SYR2K || routine == HER2K ||
           routine == GEMMT;
}

static inline bool is_triangular(enum routine routine)
{
    return routine == TRMM || routine == TRSM;
}

static inline bool is_hermitian(enum routine routine)
{
    return routine == HEMM || routine == HERK || routine == HER2K;
}

static inline int term_count(enum routine routine)
{
    return routine == SYR2K || routine == HER2K ? 2 : 1;
}

static inline bool is_batch(const struct call *call)
{
    return call->batch.count > 1;
}

static inline int64_t call_depth(const struct call *call)
{
    return range_length(call->factor[LEFT].cols);
}

static inline struct shape cube_shape(enum routine routine, enum precision precision, int64_t edge)
{
    return (struct shape){routine, precision, edge, edge, edge};
}

struct shape call_shape(const struct call *call);
struct region call_region(const struct call *call);

/* The side of the factor with structure; LEFT if neither has any. */
enum side call_structured_side(const struct call *call);

/* One term of the sum, as a call with that term's factors and alpha. */
struct call call_term(const struct call *call, int term);

/* The block of `out` that a region covers. */
struct view call_block(const struct call *call, const struct region *region);

/* The smallest region that holds all of `region` that the call writes. May be empty. */
struct region call_trim(const struct call *call, struct region region);

bool region_is_empty(const struct region *region);

/* Counts a complex one as one, and stops at UINT64_MAX. */
uint64_t shape_multiply_adds(const struct shape *shape);

#endif
