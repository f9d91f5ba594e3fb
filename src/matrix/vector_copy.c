#include "matrix/vector_copy.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/fork_join.h"
#include "matrix/fresh_memory.h"

#include <errno.h>
#include <string.h>

enum {
    LEAST_ELEMENTS_PER_THREAD = 128,
    LONGEST_STEP = 1 << 28, /* keeps every offset within 64 bits */
    /* The first calls of a sweep run on one thread, and tell what a call then costs. */
    CALLS_BEFORE_SHARING = 16
};

/* Threads are woken only for a sweep that would take this much longer on one. */
#define LEAST_TIME_SHARED (2 * MILLISECOND)
/* Where the cores are busy, a thread may lose its turn in the middle of its part. A sweep goes back
   to one thread when it has fallen this far behind what one would have done. */
#define MOST_TIME_LOST (20 * MILLISECOND)
/* After a longer pause, what we know of the destination's mapping may be out of date. */
#define LONGEST_PAUSE (10 * MILLISECOND)
#define LEAST_FRESH_BYTES (8 * MIB)
#define FRESH_BYTES_PER_THREAD (2 * MIB)

struct sweep {
    struct vector_copy last;
    int64_t column; /* of this call, counted from the first */
    int64_t calls;  /* that have followed the first with hardly a pause */
    nanoseconds last_end, time_alone, time_gained;
    int threads;
    struct range fresh; /* the addresses, ahead of the sweep, whose pages we may make */
};

static _Thread_local struct sweep thread_sweep;

static inline __attribute__((always_inline)) void copy_elements(const struct vector_copy *copy,
                                                                struct range part, size_t bytes)
{
    const int64_t from_step = copy->from_step * (int64_t)bytes;
    const int64_t to_step = copy->to_step * (int64_t)bytes;
    const char *const from = copy->from;
    char *const to = copy->to;
#pragma GCC unroll 4
    for (int64_t i = part.begin; i < part.end; i++)
        memcpy(to + i * to_step, from + i * from_step, bytes);
}

static void copy_part(const void *job, int index, int parts)
{
    const struct vector_copy *const copy = job;
    const struct range part = {copy->count * index / parts, copy->count * (index + 1) / parts};
    if (copy->element_bytes == 4)
        copy_elements(copy, part, 4);
    else if (copy->element_bytes == 8)
        copy_elements(copy, part, 8);
    else
        copy_elements(copy, part, 16);
}

static struct range span_of(const char *vector, int64_t step, const struct vector_copy *copy)
{
    const int64_t bytes = ((copy->count - 1) * step + 1) * copy->element_bytes;
    return (struct range){(intptr_t)vector, (intptr_t)vector + bytes};
}

static bool is_row_or_column(const struct vector_copy *copy)
{
    const int64_t step = larger(copy->from_step, copy->to_step);
    if (smaller(copy->from_step, copy->to_step) != 1 || step > LONGEST_STEP ||
        step * copy->element_bytes < CACHE_LINE || copy->count > LONGEST_STEP)
        return false;
    const struct range from = span_of(copy->from, copy->from_step, copy);
    const struct range to = span_of(copy->to, copy->to_step, copy);
    return from.end <= to.begin || to.end <= from.begin;
}

static bool has_same_shape(const struct vector_copy *a, const struct vector_copy *b)
{
    return a->count == b->count && a->from_step == b->from_step && a->to_step == b->to_step &&
           a->element_bytes == b->element_bytes;
}

static bool follows(const struct vector_copy *copy, const struct vector_copy *last)
{
    const intptr_t advance = copy->from_step > 1 ? (intptr_t)copy->from - (intptr_t)last->from
                                                 : (intptr_t)copy->to - (intptr_t)last->to;
    return has_same_shape(copy, last) && advance == copy->element_bytes;
}

static int threads_for(const struct vector_copy *copy, int (*count_threads)(void))
{
    const int64_t allowed =
        smaller(fork_join_width(), count_threads ? count_threads() : MOST_PARTS);
    return (int)clamp(copy->count / LEAST_ELEMENTS_PER_THREAD, 1, larger(allowed, 1));
}

/* A matrix has no more columns than the step between its rows. This call counts too. */
static int64_t calls_left(const struct sweep *sweep, const struct vector_copy *copy)
{
    return copy->from_step * copy->to_step - sweep->column;
}

/* The columns that are gathered lie one after another. NumPy keeps the right-hand sides behind them
   in the same block, and fills those itself. A mapping that ends that soon is taken for such a
   block. */
static void plan_pages(struct sweep *sweep, const struct vector_copy *copy)
{
    const int64_t column_bytes = (intptr_t)copy->to - (intptr_t)sweep->last.to;
    const int64_t own_bytes = copy->count * copy->element_bytes;
    const int64_t begin = (intptr_t)copy->to;
    if (copy->to_step > 1 || column_bytes < own_bytes || column_bytes > 2 * own_bytes)
        return;
    const int64_t bytes = column_bytes * calls_left(sweep, copy);
    if (bytes < LEAST_FRESH_BYTES || !memory_is_fresh(begin + LEAST_FRESH_BYTES / 2))
        return;
    const int64_t limit = begin + 2 * bytes + bytes / 8;
    sweep->fresh = memory_anonymous_part((struct range){begin, limit});
    memory_ask_for_huge_pages(sweep->fresh);
    if (sweep->fresh.end == limit)
        sweep->fresh.end = begin + bytes;
}

/* The sweep may end at any call, so pages are made only a little ahead of it, until its last. */
static void make_pages_ahead(struct sweep *sweep, const struct vector_copy *copy)
{
    const bool is_last = calls_left(sweep, copy) == 1;
    if (range_length(sweep->fresh) <= 0 ||
        (span_of(copy->to, 1, copy).end <= sweep->fresh.begin && !is_last))
        return;
    const int64_t ahead = round_down(sweep->fresh.begin + sweep->threads * FRESH_BYTES_PER_THREAD,
                                     FRESH_BYTES_PER_THREAD);
    const int64_t end = is_last ? sweep->fresh.end : smaller(ahead, sweep->fresh.end);
    memory_make_pages((struct range){sweep->fresh.begin, end}, sweep->threads);
    sweep->fresh.begin = end;
    sweep->last_end = clock_now();
}

/* The first column that is scattered into a fresh matrix makes a page for each row, which with huge
   pages is the whole matrix. That is worth sharing whatever follows. */
static bool take_first(struct sweep *sweep, const struct vector_copy *copy,
                       int (*count_threads)(void))
{
    const struct range written = span_of(copy->to, copy->to_step, copy);
    const struct range before = span_of(sweep->last.to, sweep->last.to_step, &sweep->last);
    const bool is_fresh =
        range_length(written) >= LEAST_FRESH_BYTES &&
        range_length(range_overlap(written, before)) <= 0 &&
        memory_is_fresh(written.begin + copy->count / 2 * copy->to_step * copy->element_bytes);
    *sweep = (struct sweep){.last = *copy, .threads = 1};
    if (is_fresh)
        fork_join_run(copy_part, copy, sizeof *copy, threads_for(copy, count_threads));
    return is_fresh;
}

static void take_next(struct sweep *sweep, const struct vector_copy *copy,
                      int (*count_threads)(void))
{
    sweep->column++;
    /* Threads that waited through other work would only be in its way. */
    const nanoseconds now = clock_now();
    if (sweep->calls < CALLS_BEFORE_SHARING &&
        (now - sweep->last_end) * sweep->calls > sweep->time_alone)
        sweep->calls = sweep->time_alone = 0;
    if (now - sweep->last_end > LONGEST_PAUSE)
        sweep->fresh = (struct range){0, 0};
    sweep->last_end = now;
    const nanoseconds call_alone = sweep->time_alone / CALLS_BEFORE_SHARING;
    if (sweep->calls == CALLS_BEFORE_SHARING &&
        call_alone * calls_left(sweep, copy) >= LEAST_TIME_SHARED) {
        sweep->threads = threads_for(copy, count_threads);
        plan_pages(sweep, copy);
    }
    make_pages_ahead(sweep, copy);

    fork_join_run(copy_part, copy, sizeof *copy, sweep->threads);
    const nanoseconds time = clock_now() - sweep->last_end;
    sweep->last_end += time;
    sweep->last = *copy;
    if (sweep->calls++ < CALLS_BEFORE_SHARING)
        sweep->time_alone += time;
    else if ((sweep->time_gained += call_alone - time) < -MOST_TIME_LOST)
        sweep->threads = 1;
}

bool vector_copy_take(const struct vector_copy *copy, int (*count_threads)(void))
{
    _Static_assert(sizeof *copy <= MOST_JOB_BYTES, "the threads get a copy");
    if (copy->count < SHORTEST_SWEPT_VECTOR || !is_row_or_column(copy))
        return false;
    /* A signal handler's call may come in between, so the sweep's record is worked on apart. */
    struct sweep sweep = thread_sweep;
    const int error = errno;
    bool is_taken = true;
    if (follows(copy, &sweep.last))
        take_next(&sweep, copy, count_threads);
    else
        is_taken = take_first(&sweep, copy, count_threads);
    thread_sweep = sweep;
    errno = error;
    return is_taken;
}
