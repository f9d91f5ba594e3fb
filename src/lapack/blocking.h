/* How LU and Cholesky divide their columns. Each factors some columns, by the same rule, and then
   updates the rest. */
#ifndef SHUNTBLAS_LAPACK_BLOCKING_H
#define SHUNTBLAS_LAPACK_BLOCKING_H

#include "base/arithmetic.h"
#include "lapack/choice.h"

/* How many columns to take next, with `rows` x `cols` elements left. The very first part is
   `first_share` of them, so that it takes about as long to factor as the rest takes to arrive. For
   later parts the share is 0. */
static inline int64_t blocking_width(const struct lapack_choice *choice, int64_t rows, int64_t cols,
                                     double first_share)
{
    /* While the rest is this small, updating it after each panel costs less than the launches that
       a block would add. */
    const int64_t small_edge = 4 * choice->block;
    if (cols <= choice->block || rows * cols <= small_edge * small_edge)
        return smaller(choice->panel, smaller(rows, cols));
    const int64_t part = round_down((int64_t)((double)cols * first_share), choice->block);
    return smaller(larger(part, choice->block), rows);
}

#endif
