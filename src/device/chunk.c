#include "device/chunk.h"

#include "base/arithmetic.h"
#include "base/undisturbed.h"
#include "matrix/copy.h"
#include "matrix/merge.h"

/* Small enough that all threads share the oldest chunk, which keeps the ring short. */
#define SLICE_BYTES (64 * KIB)
enum { MOST_SLICES = 128 };

/* The calling thread merges too, and its bits must not differ from another thread's. */
static void merge_slice(struct chunk *chunk, const struct view *view, const char *dense,
                        int64_t stride)
{
    const struct merge_rule *const rule = &chunk->rule;
    const bool computes = !scalar_is(rule->alpha, 1) || !scalar_is(rule->beta, 0);
    fenv_t environment;
    if (computes) {
        fegetenv(&environment);
        fesetenv(FE_DFL_ENV);
    }
    merge(view, dense, stride, rule->alpha, rule->beta, rule->streaming);
    if (computes) {
        chunk->exceptions |= fetestexcept(REPORTED_EXCEPTIONS);
        fesetenv(&environment);
    }
}

static bool passes_screen(const struct chunk *chunk, const struct view *view, char *dense,
                          int64_t stride)
{
    struct view arrived =
        view_of_array(dense, view->precision, range_length(view->rows), range_length(view->cols));
    arrived.stride = stride;
    return screen_passes(chunk->rule.screen, &arrived);
}

static void run_slice(struct batch *batch, int slice)
{
    struct chunk *const chunk = (struct chunk *)batch;
    const int64_t height = range_length(chunk->view.rows);
    struct range rows = {0, height};
    struct range cols = {0, range_length(chunk->view.cols)};
    struct range *const cut = cols.end >= batch->slices ? &cols : &rows;
    *cut = (struct range){cut->end * slice / batch->slices, cut->end * (slice + 1) / batch->slices};

    const struct view view = view_part(chunk->view, rows, cols);
    char *const dense =
        chunk->slot + (rows.begin + cols.begin * height) * element_bytes(view.precision);
    if (chunk->work == CHUNK_MERGING) {
        merge_slice(chunk, &view, dense, height);
        copy_let_go(dense, view_bytes(&view));
    } else if (chunk->work == CHUNK_SCREENING
                   ? !passes_screen(chunk, &view, dense, height)
                   : !stage(&view, dense, height, chunk->rule.screen, chunk->rule.streaming)) {
        chunk->is_refused = true;
    }
}

void chunk_start(struct chunk *chunk, enum chunk_work work)
{
    chunk->work = work;
    chunk->batch.run = run_slice;
    chunk->batch.slices = (int)clamp(view_bytes(&chunk->view) / SLICE_BYTES, 1, MOST_SLICES);
    if (view_bytes(&chunk->view) < SLICE_BYTES)
        run_slice(&chunk->batch, 0);
    else
        pool_submit(&chunk->batch);
}
