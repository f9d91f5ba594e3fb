/* Turns part of a call into whole BLAS calls, which any executor can run. */
#ifndef SHUNTBLAS_MATRIX_PIECES_H
#define SHUNTBLAS_MATRIX_PIECES_H

#include "matrix/call.h"

enum { MOST_PIECES = 5 };

struct pieces {
    int count;
    struct call calls[MOST_PIECES];
};

/* Calls that, run in order, compute `region` and write nothing else. For trmm, the rest of `out`
   that the region depends on must still be untouched; for trsm it must be done. */
struct pieces call_pieces(const struct call *call, struct region region);

#endif
