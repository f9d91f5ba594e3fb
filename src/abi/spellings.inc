/* Every entry point of one precision. With LETTER d, the names of gemm are:

       cblas_dgemm            dgemm_            the usual ones
       cblas_dgemm64_         dgemm_64_         64-bit integers, as OpenBLAS spells them
       cblas_dgemm_64         dgemm_64          64-bit integers, as Netlib and MKL spell them
       scipy_cblas_dgemm      scipy_dgemm_      in SciPy's wheels
       scipy_cblas_dgemm64_   scipy_dgemm_64_   in NumPy's wheels

   bare_names.c adds MKL's dgemm and DGEMM. */
#include "abi/groups.h"
#include "abi/level3.h"

#define JOIN(head, letter, stem, tail) head##letter##stem##tail
#define JOIN_EXPANDED(head, letter, stem, tail) JOIN(head, letter, stem, tail)
#define NAME(head, tail) JOIN_EXPANDED(head, LETTER, STEM, tail)

/* The caller's own function of the same name. */
#define FORWARD(name, ...)                                                                         \
    (((__typeof__(name) *)entry_forward(&entry))(__VA_ARGS__), entry_end(&entry))
/* A complex scalar is an address already. A real one is copied, so that it can stay in its register
   until then. */
#define ADDRESS_OF(scalar)                                                                         \
    _Generic((scalar), const void * : (scalar), default : &(__typeof__(scalar)){scalar})

#define CBLAS_NAME NAME(cblas_, )
#define FORTRAN_NAME NAME(, _)
#include "abi/routines.inc"

#define CBLAS_NAME NAME(cblas_, 64_)
#define FORTRAN_NAME NAME(, _64_)
#include "abi/routines.inc"

#define CBLAS_NAME NAME(cblas_, _64)
#define FORTRAN_NAME NAME(, _64)
#include "abi/routines.inc"

#define CBLAS_NAME NAME(scipy_cblas_, )
#define FORTRAN_NAME NAME(scipy_, _)
#include "abi/routines.inc"

#define CBLAS_NAME NAME(scipy_cblas_, 64_)
#define FORTRAN_NAME NAME(scipy_, _64_)
#include "abi/routines.inc"
