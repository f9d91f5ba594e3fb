/* Every routine of one precision in one spelling. spellings.inc defines CBLAS_NAME and FORTRAN_NAME
   in terms of STEM, and the precision's file defines PRECISION, SCALAR and REAL. */

#define WEIGHT SCALAR

#define ROUTINE GEMM
#define STEM gemm
#include "abi/gemm.inc"
#define ROUTINE GEMMT
#define STEM gemmt
#include "abi/gemmt.inc"
#define ROUTINE GEMMT
#define STEM gemmtr
#include "abi/gemmt.inc"
#define STEM gemm_batch
#include "abi/gemm_batch.inc"
#define STEM gemm_batch_strided
#include "abi/gemm_strided.inc"
#define ROUTINE SYMM
#define STEM symm
#include "abi/symmetric.inc"
#define ROUTINE SYRK
#define STEM syrk
#include "abi/rank_k.inc"
#define ROUTINE SYR2K
#define STEM syr2k
#include "abi/rank_2k.inc"
#define ROUTINE TRMM
#define STEM trmm
#include "abi/triangular.inc"
#define ROUTINE TRSM
#define STEM trsm
#include "abi/triangular.inc"

#undef WEIGHT

/* Only the complex precisions have a REAL, and Hermitian routines. */
#ifdef REAL
#define WEIGHT REAL

#define ROUTINE HEMM
#define STEM hemm
#include "abi/symmetric.inc"
#define ROUTINE HERK
#define STEM herk
#include "abi/rank_k.inc"
#define ROUTINE HER2K
#define STEM her2k
#include "abi/rank_2k.inc"

#undef WEIGHT
#endif

#undef CBLAS_NAME
#undef FORTRAN_NAME
