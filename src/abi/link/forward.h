/* What the link library's forwarding stubs are made of. */
#ifndef SHUNTBLAS_ABI_LINK_FORWARD_H
#define SHUNTBLAS_ABI_LINK_FORWARD_H

#include "abi/visit.h"

#define PLAIN_SYMBOL(text)                                                                         \
    {                                                                                              \
        .name = (text), .spelling.prefix = "", .spelling.suffix = ""                               \
    }

/* The namesake of `stub` in the CPU BLAS of the stub's caller. */
#define TARGET(stub, symbol) ((__typeof__(&(stub)))binding_for(symbol, CALLER)->function)

#endif
