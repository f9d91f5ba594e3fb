#include "abi/entry.h"

#include "base/message.h"

#include <inttypes.h>

void entry_check_integers(const struct binding *binding, const int64_t *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] != (int32_t)values[i])
            give_up("%s was given %" PRId64 ", but no CPU library with 64-bit integers was found; "
                    "name one in SHUNTBLAS_CPU_BLAS",
                    binding->symbol, values[i]);
}
