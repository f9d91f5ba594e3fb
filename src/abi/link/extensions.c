/* The link library's names that differ between CPU libraries, in their arguments or in being there
   at all. They are passed on without a prototype. */
#include "abi/entry.h"
#include "abi/trampoline.h"

static blas_function choose_namesake(const struct trampoline *trampoline,
                                     const void *return_address, const void *first,
                                     const void *second)
{
    (void)first;
    (void)second;
    return binding_for(trampoline->symbol, return_address, false)->to.function;
}

#define FORWARDED(name) TRAMPOLINE(name, .choose = choose_namesake)

/* The rest of OpenBLAS's cblas.h. */
FORWARDED(cblas_caxpyc);
FORWARDED(cblas_zaxpyc);
FORWARDED(cblas_samax);
FORWARDED(cblas_damax);
FORWARDED(cblas_scamax);
FORWARDED(cblas_dzamax);
FORWARDED(cblas_samin);
FORWARDED(cblas_damin);
FORWARDED(cblas_scamin);
FORWARDED(cblas_dzamin);
FORWARDED(cblas_sbstobf16);
FORWARDED(cblas_sbdtobf16);
FORWARDED(cblas_sbf16tos);
FORWARDED(cblas_dbf16tod);
FORWARDED(cblas_sbdot);
FORWARDED(cblas_sbgemv);
FORWARDED(cblas_sbgemm);
FORWARDED(cblas_sbgemm_batch);
FORWARDED(goto_set_num_threads);
FORWARDED(openblas_set_num_threads);
FORWARDED(openblas_set_num_threads_local);
FORWARDED(openblas_set_threads_callback_function);
FORWARDED(openblas_get_num_threads);
FORWARDED(openblas_get_num_procs);
FORWARDED(openblas_get_config);
FORWARDED(openblas_get_corename);
FORWARDED(openblas_get_parallel);
FORWARDED(openblas_getaffinity);
FORWARDED(openblas_setaffinity);

/* The CPU BLAS's own calls come here too. Netlib's and OpenBLAS's take a position, a name and a
   format with its arguments, and MKL's a name and a position. */
FORWARDED(cblas_xerbla);

/* The linker exports a program's own xerbla_ only if some library refers to it. The CPU BLAS is not
   there to do so when the program is linked. */
extern void xerbla_(void) __attribute__((weak, visibility("default")));
__attribute__((used)) static void (*const program_handler)(void) = xerbla_;
