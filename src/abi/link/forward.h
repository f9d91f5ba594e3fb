/* What the link library's forwarding stubs are made of. */
#ifndef SHUNTBLAS_ABI_LINK_FORWARD_H
#define SHUNTBLAS_ABI_LINK_FORWARD_H

#include "abi/entry.h"

/* The namesake of `stub` in the CPU BLAS of the stub's caller. */
#define TARGET(stub) ((__typeof__(&(stub)))binding_for(#stub, CALLER, false)->to.function)

#endif
