/* Host matrices for a call. They come from malloc and are reused from one call to the next. */
#ifndef BENCH_OPERANDS_H
#define BENCH_OPERANDS_H

#include "call.h"

/* Points the call's matrices at pseudo-random data. */
void operands_attach(blas_call *call);

/* Undoes what operands_attach did for this call alone. */
void operands_detach(const blas_call *call);

#endif
