/* Host memory for inputs that are set aside is bounded, reused, and given back. */
#include "lapack/scratch.h"
#include "../support/tap.h"
#include "base/arithmetic.h"
#include "base/node.h"
#include "base/thread.h"

#include <sys/mman.h>
#include <unistd.h>

static bool is_mapped(const char *address)
{
    return msync((void *)round_down((intptr_t)address, getpagesize()), 1, MS_ASYNC) == 0;
}

int main(void)
{
    tap_result(!scratch_take(node_memory_bytes() / 3), "a third of all memory is refused");

    struct scratch *scratch = scratch_take(64 * MIB);
    require(scratch, "64 MiB");
    char *const last = scratch_bytes(scratch) + 64 * MIB - 1;
    *last = 7;
    scratch_give_back(scratch);
    scratch = scratch_take(64 * MIB);
    tap_result(scratch && scratch_bytes(scratch)[64 * MIB - 1] == 7,
               "the next call reuses a block");

    scratch_give_back(scratch);
    for (int naps = 0; naps < 300 && is_mapped(last); naps++)
        thread_nap(100 * MILLISECOND);
    tap_result(!is_mapped(last), "an idle block goes back to the system");
    return tap_finish();
}
