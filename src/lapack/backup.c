#include "lapack/backup.h"

#include "base/arithmetic.h"
#include "base/pool.h"
#include "lapack/scratch.h"
#include "matrix/copy.h"

#include <stdlib.h>

/* What one page table covers, so that threads seldom need the same one. */
#define CHUNK_BYTES (2 * MIB)

struct backup {
    struct backup_batch {
        struct batch batch; /* first, so that a slice can find the backup */
        struct backup *backup;
    } background, foreground;
    struct view array;
    struct scratch *memory;
    bool restoring;
    int64_t chunk_cols, chunks;
    _Atomic int64_t next_chunk;
    int64_t offsets[]; /* of each chunk in `memory`, and of the end */
};

static int64_t stored_bytes(const struct view *array, int64_t col)
{
    return range_length(view_stored_rows(array, col)) * element_bytes(array->precision);
}

static void copy_chunk(const struct backup *backup, int64_t chunk)
{
    const struct view *const array = &backup->array;
    const struct range cols = range_piece(array->cols, backup->chunk_cols, chunk);
    char *saved = scratch_bytes(backup->memory) + backup->offsets[chunk];
    for (int64_t col = cols.begin; col < cols.end; col++) {
        char *const column = view_address(array, view_stored_rows(array, col).begin, col);
        const int64_t length = stored_bytes(array, col);
        copy_columns((struct columns){.to = backup->restoring ? column : saved,
                                      .from = backup->restoring ? saved : column,
                                      .length = length,
                                      .count = 1},
                     true);
        saved += length;
    }
    copy_publish();
}

static void copy_chunks(struct batch *batch, int slice)
{
    (void)slice;
    struct backup *const backup = ((struct backup_batch *)batch)->backup;
    for (int64_t chunk; (chunk = atomic_fetch_add(&backup->next_chunk, 1)) < backup->chunks;)
        copy_chunk(backup, chunk);
}

static void start_threads(struct backup *backup, struct backup_batch *batch, int threads)
{
    batch->backup = backup;
    batch->batch.run = copy_chunks;
    batch->batch.slices = (int)clamp(backup->chunks - atomic_load(&backup->next_chunk), 0, threads);
    if (batch->batch.slices > 0)
        pool_submit(&batch->batch);
}

struct backup *backup_begin(struct view array)
{
    const int64_t cols = range_length(array.cols);
    const int64_t column_bytes = range_length(array.rows) * element_bytes(array.precision);
    const int64_t chunk_cols = divide_up(CHUNK_BYTES, larger(column_bytes, 1));
    const int64_t chunks = divide_up(cols, chunk_cols);
    struct backup *const backup =
        calloc(1, sizeof *backup + (size_t)(chunks + 1) * sizeof backup->offsets[0]);
    if (!backup)
        return NULL;
    backup->array = array;
    backup->chunk_cols = chunk_cols;
    backup->chunks = chunks;
    int64_t bytes = 0;
    for (int64_t col = 0; col < cols; col++) {
        bytes += stored_bytes(&array, array.cols.begin + col);
        backup->offsets[col / chunk_cols + 1] = bytes;
    }
    backup->memory = scratch_take(bytes);
    if (!backup->memory) {
        free(backup);
        return NULL;
    }
    /* The other threads keep the uploads going. */
    start_threads(backup, &backup->background, pool_size() / 3);
    return backup;
}

void backup_finish(struct backup *backup)
{
    start_threads(backup, &backup->foreground, pool_size() + 1);
    batch_await(&backup->foreground.batch);
    batch_await(&backup->background.batch);
}

void backup_restore(struct backup *backup)
{
    backup->restoring = true;
    atomic_store(&backup->next_chunk, 0);
    backup_finish(backup);
}

void backup_end(struct backup *backup)
{
    atomic_store(&backup->next_chunk, backup->chunks);
    batch_await(&backup->background.batch);
    scratch_give_back(backup->memory);
    free(backup);
}
