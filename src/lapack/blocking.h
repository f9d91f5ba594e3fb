/* How LU and Cholesky divide their columns. Each factors some columns, by the same rule, and then
   updates the rest. */
#ifndef SHUNTBLAS_LAPACK_BLOCKING_H
#define SHUNTBLAS_LAPACK_BLOCKING_H

#include "base/arithmetic.h"
#include "lapack/choice.h"

/* How many columns to take next, with `rows` x `cols` elements left. */
static inline int64_t blocking_width(const struct lapack_choice *choice, int64_t rows, int64_t cols,
                                     bool is_first)
{
    /* While the rest is this small, updating it after each panel costs less than the launches that
       a block would add. */
    const int64_t small_edge = 4 * choice->block;
    if (cols <= choice->block || rows * cols <= small_edge * small_edge)
        return smaller(choice->panel, smaller(rows, cols));
    /* The first third takes about as long to factor as the rest takes to arrive. */
    const int64_t third = round_down(cols / 3, choice->block);
    return smaller(is_first ? larger(third, choice->block) : choice->block, rows);
}

#endif
