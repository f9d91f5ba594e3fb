#include "device/dependencies.h"

#include "base/arithmetic.h"

void history_clear(struct access_history *history)
{
    for (struct lane_history *lane = history->lanes; lane < history->lanes + LANE_COUNT; lane++)
        lane->count = lane->forgotten_read = lane->forgotten_write = 0;
}

static struct access access_of(struct device_matrix view, bool is_write, int64_t operation)
{
    const int64_t size = element_bytes(view.precision);
    const int64_t height = (view.transposed ? view.cols : view.rows) * size;
    const int64_t width = view.transposed ? view.rows : view.cols;
    const int64_t first = view.first * size;
    const int64_t stride = larger(view.stride, 1) * size;
    const int64_t row = first % stride;
    /* A view that runs on into the next column counts as having all rows. */
    return (struct access){{first, first + (width - 1) * stride + height},
                           row + height <= stride ? (struct range){row, row + height}
                                                  : (struct range){0, stride},
                           stride,
                           is_write,
                           operation};
}

static bool ranges_meet(struct range a, struct range b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool conflicts(const struct access *a, const struct access *b)
{
    return (a->is_write || b->is_write) && ranges_meet(a->extent, b->extent) &&
           (a->stride != b->stride || ranges_meet(a->rows, b->rows));
}

static int64_t last_conflict(const struct lane_history *lane, const struct access *access,
                             int64_t known)
{
    for (int64_t i = lane->count; i-- > larger(lane->count - REMEMBERED_ACCESSES, 0);) {
        const struct access *const earlier = &lane->recent[i % REMEMBERED_ACCESSES];
        if (earlier->operation <= known)
            return known;
        if (conflicts(earlier, access))
            return earlier->operation;
    }
    return larger(known,
                  larger(lane->forgotten_write, access->is_write ? lane->forgotten_read : 0));
}

void history_add(struct access_history *history, struct device_matrix view, bool is_write,
                 enum lane lane, int64_t operation, int64_t waits[LANE_COUNT])
{
    const struct access access = access_of(view, is_write, operation);
    for (enum lane other = 0; other < LANE_COUNT; other++)
        if (other != lane)
            waits[other] = last_conflict(&history->lanes[other], &access, waits[other]);

    struct lane_history *const own = &history->lanes[lane];
    struct access *const slot = &own->recent[own->count % REMEMBERED_ACCESSES];
    if (own->count++ >= REMEMBERED_ACCESSES)
        *(slot->is_write ? &own->forgotten_write : &own->forgotten_read) = slot->operation;
    *slot = access;
}
