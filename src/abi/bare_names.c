#include "abi/bare_names.h"

#include "abi/entry.h"

/* The usual entry point serves if it would forward to the same library. */
blas_function choose_for_bare_name(const struct trampoline *trampoline, const void *return_address,
                                   const void *first, const void *second)
{
    (void)first;
    (void)second;
    const struct resolution *const bare =
        &binding_for(trampoline->symbol, return_address, false)->to;
    return bare->library &&
                   binding_for(trampoline->usual_symbol, return_address, false)->to.library ==
                       bare->library
               ? trampoline->usual_entry
               : bare->function;
}

#define ROUTINE(lower, upper)                                                                      \
    EXPORT void lower##_(void);                                                                    \
    BARE_NAME(lower, lower##_);                                                                    \
    BARE_NAME(upper, lower##_)
#define IN_COMPLEX(lower, upper)                                                                   \
    ROUTINE(c##lower, C##upper);                                                                   \
    ROUTINE(z##lower, Z##upper)
#define IN_ALL(lower, upper)                                                                       \
    ROUTINE(s##lower, S##upper);                                                                   \
    ROUTINE(d##lower, D##upper);                                                                   \
    IN_COMPLEX(lower, upper)

IN_ALL(gemm, GEMM);
IN_ALL(gemmt, GEMMT);
IN_ALL(gemmtr, GEMMTR);
IN_ALL(gemm_batch, GEMM_BATCH);
IN_ALL(gemm_batch_strided, GEMM_BATCH_STRIDED);
IN_ALL(symm, SYMM);
IN_ALL(syrk, SYRK);
IN_ALL(syr2k, SYR2K);
IN_ALL(trmm, TRMM);
IN_ALL(trsm, TRSM);
IN_COMPLEX(hemm, HEMM);
IN_COMPLEX(herk, HERK);
IN_COMPLEX(her2k, HER2K);
