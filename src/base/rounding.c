#include "base/rounding.h"

#include <fenv.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* On AArch64, fegetround reads FPCR, which governs all arithmetic. On x86-64 it reads only the x87
   control word, while vector code follows MXCSR, which a program can set by itself. */
bool rounding_is_to_nearest(void)
{
#ifdef __x86_64__
    if (_MM_GET_ROUNDING_MODE() != _MM_ROUND_NEAREST)
        return false;
#endif
    return fegetround() == FE_TONEAREST;
}
