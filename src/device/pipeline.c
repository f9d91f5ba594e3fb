#include "device/pipeline.h"

#include "base/arithmetic.h"
#include "base/counters.h"

#include <string.h>

void pipeline_begin(struct pipeline *pipeline)
{
    const struct channel *const shared = pipeline->channel.shared;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        struct lane_queue *const queue = &pipeline->lanes[lane];
        queue->added = queue->copying = queue->sent = queue->completed = queue->ended =
            shared ? shared->completed[lane] : 0;
    }
    pipeline->next_order = 1;
    pipeline->stop_order = INT64_MAX;
    pipeline->merged_columns = 0;
    pipeline->exceptions = 0;
    pipeline->prefault.rest = (struct range){0, 0};
}

static struct operation *operation_at(struct lane_queue *queue, int64_t count)
{
    return &queue->operations[count % LOOK_AHEAD];
}

/* The operation that follows the first `count`, if it is below `limit` and may still start. */
static struct operation *upcoming(struct pipeline *pipeline, enum lane lane, int64_t count,
                                  int64_t limit)
{
    struct operation *const next = operation_at(&pipeline->lanes[lane], count);
    return count < limit && next->order < pipeline->stop_order ? next : NULL;
}

/* An upload waits here and not on the device, where it would hold up no other anyway. */
static bool try_to_send(struct pipeline *pipeline, enum lane lane, const struct operation *next)
{
    struct lane_queue *const queue = &pipeline->lanes[lane];
    for (enum lane other = 0; other < LANE_COUNT; other++) {
        const struct lane_queue *const awaited = &pipeline->lanes[other];
        if ((lane == LANE_UP ? awaited->completed : awaited->sent) < next->command.waits[other])
            return false;
    }
    if (queue->sent - queue->completed == MOST_IN_FLIGHT || !channel_has_room(&pipeline->channel))
        return false;
    channel_send(&pipeline->channel, &next->command);
    queue->sent++;
    if (lane == LANE_UP || lane == LANE_DOWN)
        counter_add(lane == LANE_UP ? SHUNTBLAS_UPLOADED_BYTES : SHUNTBLAS_DOWNLOADED_BYTES,
                    view_bytes(&next->chunk.view));
    else
        counter_add(SHUNTBLAS_KERNEL_LAUNCHES, 1);
    return true;
}

static bool advance_launches(struct pipeline *pipeline, enum lane lane)
{
    struct lane_queue *const queue = &pipeline->lanes[lane];
    const int64_t sent = queue->sent;
    for (const struct operation *next;
         (next = upcoming(pipeline, lane, queue->sent, queue->added)) &&
         try_to_send(pipeline, lane, next);)
        continue;
    return queue->sent > sent;
}

static bool is_refused(struct pipeline *pipeline, const struct operation *operation)
{
    if (operation->chunk.is_refused)
        pipeline->stop_order = operation->order;
    return operation->chunk.is_refused;
}

static bool advance_uploads(struct pipeline *pipeline)
{
    struct lane_queue *const queue = &pipeline->lanes[LANE_UP];
    struct operation *const unstaged =
        upcoming(pipeline, LANE_UP, queue->copying,
                 smaller(queue->added, queue->ended + pipeline->slot_count));
    if (unstaged) {
        queue->copying++;
        chunk_start(&unstaged->chunk, CHUNK_STAGING);
    }
    const struct operation *const unsent = upcoming(pipeline, LANE_UP, queue->sent, queue->copying);
    return (unsent && batch_done(&unsent->chunk.batch) &&
            (is_refused(pipeline, unsent) || try_to_send(pipeline, LANE_UP, unsent))) ||
           unstaged;
}

static bool start_merge(struct pipeline *pipeline, struct operation *arrived)
{
    struct chunk *const chunk = &arrived->chunk;
    const struct view *const view = &chunk->view;
    if (chunk->work == CHUNK_WAITING &&
        (chunk->rule.screen.most > 0 || chunk->rule.screen.least > 0)) {
        chunk_start(chunk, CHUNK_SCREENING);
        return true;
    }
    if (!batch_done(&chunk->batch) ||
        (view->origin && prefault_is_ahead_of(&pipeline->prefault, view)))
        return false;
    if (is_refused(pipeline, arrived))
        return true;
    pipeline->lanes[LANE_DOWN].copying++;
    if (view->origin) {
        pipeline->merged_columns += chunk->columns;
        chunk_start(chunk, CHUNK_MERGING);
    }
    return true;
}

static bool end_merge(struct pipeline *pipeline)
{
    struct lane_queue *const queue = &pipeline->lanes[LANE_DOWN];
    const struct chunk *const oldest = &operation_at(queue, queue->ended)->chunk;
    if (queue->ended == queue->copying || !batch_done(&oldest->batch))
        return false;
    pipeline->exceptions |= oldest->exceptions;
    queue->ended++;
    return true;
}

static bool advance_downloads(struct pipeline *pipeline)
{
    struct lane_queue *const queue = &pipeline->lanes[LANE_DOWN];
    struct operation *const arrived =
        upcoming(pipeline, LANE_DOWN, queue->copying, queue->completed);
    bool has_moved = arrived && start_merge(pipeline, arrived);
    has_moved |= end_merge(pipeline);
    const struct operation *const unsent =
        upcoming(pipeline, LANE_DOWN, queue->sent,
                 smaller(queue->added, queue->ended + pipeline->slot_count));
    return (unsent && try_to_send(pipeline, LANE_DOWN, unsent)) || has_moved;
}

static bool hear_from_server(struct pipeline *pipeline)
{
    const struct channel *const shared = pipeline->channel.shared;
    bool has_moved = false;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        struct lane_queue *const queue = &pipeline->lanes[lane];
        const int64_t completed = clamp(shared->completed[lane], queue->completed, queue->sent);
        has_moved |= completed > queue->completed;
        queue->completed = completed;
        if (lane != LANE_DOWN)
            queue->ended = completed;
    }
    if (shared->has_fault)
        fault_note(&pipeline->fault, (enum fault_kind)shared->fault.kind, shared->fault.text);
    return has_moved;
}

/* Returns whether anything has moved. */
static bool advance(struct pipeline *pipeline)
{
    bool has_moved = hear_from_server(pipeline);
    if (pipeline->fault.kind)
        return true;
    const struct lane_queue *const uploads = &pipeline->lanes[LANE_UP];
    has_moved |= advance_uploads(pipeline);
    has_moved |= advance_launches(pipeline, LANE_SIDE);
    has_moved |= advance_launches(pipeline, LANE_MAIN);
    has_moved |= advance_downloads(pipeline);
    struct batch *const pages =
        prefault_next(&pipeline->prefault, uploads->ended < uploads->copying);
    if (pages)
        pool_submit(pages);
    return has_moved || pages;
}

typedef bool condition(struct pipeline *pipeline, enum lane lane);

static void advance_until(struct pipeline *pipeline, condition *is_met, enum lane lane)
{
    struct channel_end *const channel = &pipeline->channel;
    for (bool has_moved = true; !pipeline->fault.kind && !is_met(pipeline, lane);) {
        if (has_moved)
            channel->last_progress = clock_now();
        const unsigned seen = event_count_read(&channel->shared->to_client);
        has_moved = advance(pipeline) || pool_help_briefly();
        if (!has_moved && !is_met(pipeline, lane))
            channel_wait(channel, seen, pipeline->patience, &pipeline->fault);
    }
}

static bool has_room(struct pipeline *pipeline, enum lane lane)
{
    const struct lane_queue *const queue = &pipeline->lanes[lane];
    return queue->added - queue->ended < LOOK_AHEAD || !pipeline_is_going(pipeline);
}

struct operation *pipeline_next(struct pipeline *pipeline, enum lane lane)
{
    advance_until(pipeline, has_room, lane);
    if (!pipeline_is_going(pipeline))
        return NULL;
    struct lane_queue *const queue = &pipeline->lanes[lane];
    struct operation *const operation = operation_at(queue, queue->added);
    *operation = (struct operation){.order = pipeline->next_order++, .command.lane = (int32_t)lane};
    /* What has completed needs no search among the dependencies. */
    for (enum lane other = 0; other < LANE_COUNT; other++)
        operation->command.waits[other] = pipeline->lanes[other].completed;
    if (lane == LANE_UP || lane == LANE_DOWN) {
        const int64_t slot =
            (lane - LANE_UP) * pipeline->slot_count + queue->added % pipeline->slot_count;
        operation->command.transfer.ring_offset = slot * pipeline->slot_bytes;
        operation->chunk.slot = channel_rings(&pipeline->channel) + slot * pipeline->slot_bytes;
    }
    return operation;
}

void pipeline_submit(struct pipeline *pipeline, enum lane lane)
{
    pipeline->lanes[lane].added++;
    advance(pipeline);
}

static bool is_lane_idle(struct pipeline *pipeline, enum lane lane)
{
    const struct lane_queue *const queue = &pipeline->lanes[lane];
    return queue->completed == queue->sent && !upcoming(pipeline, lane, queue->ended, queue->added);
}

static bool is_idle(struct pipeline *pipeline, enum lane unused)
{
    (void)unused;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        if (!is_lane_idle(pipeline, lane))
            return false;
    return true;
}

static bool is_staged(struct pipeline *pipeline, enum lane lane)
{
    struct lane_queue *const queue = &pipeline->lanes[lane];
    for (int64_t count = queue->sent; count < queue->copying; count++)
        if (!batch_done(&operation_at(queue, count)->chunk.batch))
            return false;
    return !upcoming(pipeline, lane, queue->copying, queue->added);
}

static void stop(struct pipeline *pipeline)
{
    advance_until(pipeline, is_idle, LANE_MAIN);
    for (enum lane lane = LANE_UP; lane <= LANE_DOWN; lane++) {
        struct lane_queue *const queue = &pipeline->lanes[lane];
        for (int64_t count = queue->ended; count < queue->added; count++)
            batch_await(&operation_at(queue, count)->chunk.batch);
    }
    while (end_merge(pipeline))
        continue;
    prefault_await(&pipeline->prefault);
}

static bool wait_for(struct pipeline *pipeline, condition *is_met, enum lane lane)
{
    advance_until(pipeline, is_met, lane);
    if (pipeline_is_going(pipeline))
        return true;
    stop(pipeline);
    return false;
}

bool pipeline_wait_for_all(struct pipeline *pipeline)
{
    const bool is_going = wait_for(pipeline, is_idle, LANE_MAIN);
    prefault_await(&pipeline->prefault);
    return is_going;
}

bool pipeline_wait_for_downloads(struct pipeline *pipeline)
{
    return wait_for(pipeline, is_lane_idle, LANE_DOWN);
}

bool pipeline_wait_for_staging(struct pipeline *pipeline)
{
    return wait_for(pipeline, is_staged, LANE_UP);
}
