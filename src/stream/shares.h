/* Cuts a call into independent regions. */
#ifndef SHUNTBLAS_STREAM_SHARES_H
#define SHUNTBLAS_STREAM_SHARES_H

#include "matrix/call.h"

/* The side along which the output is cut. The other side's factor is needed whole by everyone. */
enum side share_side(const struct call *call);

/* The region that holds the work from fraction `from` to fraction `to`. May be empty. */
struct region share_region(const struct call *call, double from, double to);

/* The shape of the work in a region, for choosing kernels and estimating time. */
struct shape share_shape(const struct call *call, const struct region *region);

#endif
