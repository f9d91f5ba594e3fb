#include "device/prefault.h"

#include "base/arithmetic.h"
#include "matrix/fresh_memory.h"

#include <sys/mman.h>
#include <unistd.h>

/* What one page table covers, so no two threads need the same one. */
#define SPAN_BYTES (2 * MIB)
#define LEAST_OUTPUT SPAN_BYTES

static struct range addresses_of(const struct view *out, struct range rows, int64_t col)
{
    return (struct range){(intptr_t)view_address(out, rows.begin, col),
                          (intptr_t)view_address(out, rows.end, col)};
}

static struct range written_in(const struct view *out, int64_t col)
{
    return addresses_of(out, view_stored_rows(out, col), col);
}

static struct range extent_of(const struct view *view)
{
    return (struct range){addresses_of(view, view->rows, view->cols.begin).begin,
                          addresses_of(view, view->rows, view->cols.end - 1).end};
}

void prefault_begin(struct prefault *prefault, const struct view *out)
{
    prefault->rest = (struct range){0, 0};
    if (view_bytes(out) < LEAST_OUTPUT)
        return;
    const struct range sample = written_in(out, out->cols.begin + range_length(out->cols) / 3);
    if (!memory_is_fresh((sample.begin + sample.end) / 2))
        return;
    prefault->out = *out;
    prefault->whole = prefault->rest = extent_of(out);
}

/* Changes no byte. Where it fails, as before Linux 5.14, the merge takes the faults after all. */
static void make_pages(struct range pages)
{
    if (range_length(pages) > 0)
        madvise((void *)pages.begin, (size_t)range_length(pages), MADV_POPULATE_WRITE);
}

/* Columns whose pages touch are made together. */
static void populate(struct batch *batch, int slice)
{
    (void)slice;
    const struct span *const span = (const struct span *)batch;
    const struct view *const out = span->out;
    const int64_t page = getpagesize();
    const int64_t corner = addresses_of(out, out->rows, 0).begin;
    const int64_t stride = out->stride * element_bytes(out->precision);
    struct range pages = {0, 0};
    for (int64_t col = (span->addresses.begin - corner) / stride;
         corner + col * stride < span->addresses.end; col++) {
        const struct range written = range_overlap(written_in(out, col), span->addresses);
        if (range_length(written) == 0)
            continue;
        if (written.begin >= pages.end + page) {
            make_pages(pages);
            pages.begin = round_down(written.begin, page);
        }
        pages.end = round_up(written.end, page);
    }
    make_pages(pages);
}

struct batch *prefault_next(struct prefault *prefault, bool is_staging)
{
    if (range_length(prefault->rest) == 0)
        return NULL;
    const int threads = is_staging ? pool_size() * 2 / 3 : pool_size();
    for (int i = 0; i < clamp(threads, 1, MOST_SPANS); i++) {
        struct span *const span = &prefault->spans[i];
        if (!batch_done(&span->batch))
            continue;
        span->batch.run = populate;
        span->batch.slices = 1;
        span->batch.is_slow = true;
        span->out = &prefault->out;
        span->addresses = prefault->rest;
        span->addresses.end = prefault->rest.begin =
            smaller(round_up(prefault->rest.begin + 1, SPAN_BYTES), prefault->rest.end);
        return &span->batch;
    }
    return NULL;
}

bool prefault_is_ahead_of(const struct prefault *prefault, const struct view *part)
{
    const struct range addresses = extent_of(part);
    int64_t reach = range_length(prefault->rest) > 0 ? prefault->rest.begin : INT64_MAX;
    for (int i = 0; i < MOST_SPANS; i++)
        if (!batch_done(&prefault->spans[i].batch))
            reach = smaller(reach, prefault->spans[i].addresses.begin);
    return addresses.end > reach && addresses.begin < prefault->whole.end;
}

void prefault_await(const struct prefault *prefault)
{
    for (int i = 0; i < MOST_SPANS; i++)
        batch_await(&prefault->spans[i].batch);
}
