#include "opencl/prefault.h"

#include "base/arithmetic.h"

#include <sys/mman.h>
#include <unistd.h>

/* What one page table covers, so no two threads need the same one. */
#define STRETCH_BYTES (2 * MIB)
#define LEAST_OUTPUT (8 * MIB)

void prefault_begin(struct prefault *prefault, const struct view *out)
{
    const int64_t page = getpagesize();
    const int64_t gap = (out->stride - range_length(out->rows)) * element_bytes(out->precision);
    prefault->next = prefault->end = 0;
    if (view_bytes(out) < LEAST_OUTPUT || out->stored != WHOLE || gap >= page)
        return;
    const int64_t begin =
        round_up((intptr_t)view_address(out, out->rows.begin, out->cols.begin), page);
    const int64_t end =
        round_down((intptr_t)view_address(out, out->rows.end, out->cols.end - 1), page);
    unsigned char is_present = 1;
    mincore((void *)round_down(begin + (end - begin) / 3, page), 1, &is_present);
    if (!(is_present & 1)) {
        prefault->next = begin;
        prefault->end = end;
    }
}

/* Changes no byte. Where it fails, as before Linux 5.14, the merge takes the faults after all. */
static void populate(struct batch *batch, int slice)
{
    (void)slice;
    const struct stretch *const stretch = (const struct stretch *)batch;
    madvise((void *)stretch->begin, (size_t)(stretch->end - stretch->begin), MADV_POPULATE_WRITE);
}

struct batch *prefault_next(struct prefault *prefault)
{
    if (prefault->next == prefault->end)
        return NULL;
    /* The other threads are left to copy. */
    for (int i = 0; i < smaller(pool_size() * 2 / 3, MOST_STRETCHES); i++) {
        struct stretch *const stretch = &prefault->stretches[i];
        if (!batch_done(&stretch->batch))
            continue;
        stretch->batch.run = populate;
        stretch->batch.slices = 1;
        stretch->begin = prefault->next;
        stretch->end = prefault->next =
            smaller(round_up(prefault->next + 1, STRETCH_BYTES), prefault->end);
        return &stretch->batch;
    }
    return NULL;
}

void prefault_await(const struct prefault *prefault)
{
    for (int i = 0; i < MOST_STRETCHES; i++)
        batch_await(&prefault->stretches[i].batch);
}
