#include "server/memory.h"

#include "base/arithmetic.h"

#include <stdlib.h>

#define KEPT_FOR (5 * SECOND)
#define PATIENCE_WITH_OTHERS SECOND

struct allocation {
    struct allocation *next;
    const struct memory_owner *owner;
    cl_mem buffer; /* NULL while it is being made */
    int64_t bytes;
    bool is_image;
    nanoseconds kept_since; /* 0 while a job has it */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static struct allocation *allocations;

/* The functions up to memory_allocate are called with the lock held. */

static void count_bytes(const struct memory_owner *owner, int64_t change)
{
    struct server_status *const status = owner->status;
    const int64_t bytes = atomic_fetch_add(&status->device_bytes, change) + change;
    status->peak_device_bytes = larger(status->peak_device_bytes, bytes);
}

static void drop(struct allocation *allocation)
{
    struct allocation **link = &allocations;
    while (*link != allocation)
        link = &(*link)->next;
    *link = allocation->next;
    if (allocation->buffer) {
        opencl.clReleaseMemObject(allocation->buffer);
        count_bytes(allocation->owner, -allocation->bytes);
    }
    free(allocation);
    pthread_cond_broadcast(&freed);
}

static struct allocation *best_kept(const struct memory_owner *owner,
                                    const struct allocate_command *wanted)
{
    struct allocation *best = NULL;
    for (struct allocation *each = allocations; each; each = each->next)
        if (each->owner == owner && each->kept_since && each->is_image == (wanted->is_image != 0) &&
            each->bytes >= wanted->bytes && each->bytes <= wanted->most_bytes &&
            (!best || each->bytes < best->bytes))
            best = each;
    return best;
}

struct usage {
    int64_t own, all;
    struct allocation *oldest_own, *oldest; /* among those that are kept */
};

static struct usage usage_of(const struct memory_owner *owner)
{
    struct usage usage = {0};
    for (struct allocation *each = allocations; each; each = each->next) {
        if (each->owner->context != owner->context)
            continue;
        usage.all += each->bytes;
        usage.own += each->owner == owner ? each->bytes : 0;
        if (each->kept_since && (!usage.oldest || each->kept_since <= usage.oldest->kept_since))
            usage.oldest = each;
        if (each->kept_since && each->owner == owner &&
            (!usage.oldest_own || each->kept_since <= usage.oldest_own->kept_since))
            usage.oldest_own = each;
    }
    return usage;
}

static bool make_room(const struct memory_owner *owner, int64_t bytes)
{
    const nanoseconds deadline = clock_now() + PATIENCE_WITH_OTHERS;
    for (;;) {
        const struct usage usage = usage_of(owner);
        const bool is_over_own = usage.own + bytes > owner->budget;
        if (!is_over_own && usage.all + bytes <= owner->context->budget)
            return true;
        struct allocation *const victim = is_over_own ? usage.oldest_own : usage.oldest;
        if (victim)
            drop(victim);
        else if (is_over_own || usage.own + bytes > owner->context->budget ||
                 pthread_cond_clockwait(&freed, &lock, CLOCK_MONOTONIC,
                                        &(struct timespec){deadline / SECOND, deadline % SECOND}))
            return false;
    }
}

/* Eight sizes in each octave, so that a series of slowly growing calls finds buffers to reuse. */
static int64_t rounded_size(const struct allocate_command *wanted)
{
    int64_t unit = 1;
    while (unit * 16 < wanted->bytes)
        unit *= 2;
    return wanted->is_image ? wanted->bytes
                            : smaller(round_up(wanted->bytes, unit), wanted->most_bytes);
}

static struct allocation *reserve(const struct memory_owner *owner,
                                  const struct allocate_command *wanted)
{
    struct allocation *allocation = best_kept(owner, wanted);
    if (allocation) {
        allocation->kept_since = 0;
        return allocation;
    }
    const int64_t bytes = rounded_size(wanted);
    allocation = make_room(owner, bytes) ? malloc(sizeof *allocation) : NULL;
    if (!allocation)
        return NULL;
    *allocation = (struct allocation){allocations, owner, NULL, bytes, wanted->is_image != 0, 0};
    return allocations = allocation;
}

static cl_mem create(const struct allocation *allocation, cl_command_queue queue, cl_int *code)
{
    static const char zero = 0;
    cl_context context = allocation->owner->context->handle;
    if (allocation->is_image) {
        const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
        const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                     .image_width = PACKED_IMAGE_WIDTH,
                                     .image_height =
                                         (size_t)divide_up(allocation->bytes, IMAGE_ROW_BYTES)};
        return opencl.clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, code);
    }
    cl_mem buffer =
        opencl.clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)allocation->bytes, NULL, code);
    /* Drivers allocate on first use. Touching a buffer shows a shortage before any work is done. */
    if (buffer &&
        (*code = opencl.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, &zero, 0, NULL, NULL))) {
        opencl.clReleaseMemObject(buffer);
        return NULL;
    }
    return buffer;
}

cl_mem memory_allocate(const struct memory_owner *owner, const struct allocate_command *wanted,
                       cl_command_queue queue, struct fault *fault)
{
    pthread_mutex_lock(&lock);
    struct allocation *const allocation = reserve(owner, wanted);
    pthread_mutex_unlock(&lock);
    if (allocation && allocation->buffer)
        return allocation->buffer;

    cl_int code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_mem buffer = allocation ? create(allocation, queue, &code) : NULL;
    pthread_mutex_lock(&lock);
    if (buffer) {
        allocation->buffer = buffer;
        count_bytes(owner, allocation->bytes);
    } else if (allocation) {
        drop(allocation);
    }
    pthread_mutex_unlock(&lock);
    /* Here, drivers also report a full device as a lack of resources. */
    succeeded(fault, code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code,
              "allocating device memory");
    return buffer;
}

void memory_release(cl_mem buffer)
{
    pthread_mutex_lock(&lock);
    struct allocation *allocation = allocations;
    while (allocation->buffer != buffer)
        allocation = allocation->next;
    drop(allocation);
    pthread_mutex_unlock(&lock);
}

void memory_keep_all(const struct memory_owner *owner)
{
    const nanoseconds now = clock_now();
    pthread_mutex_lock(&lock);
    for (struct allocation *each = allocations; each; each = each->next)
        if (each->owner == owner && !each->kept_since)
            each->kept_since = now;
    pthread_cond_broadcast(&freed);
    pthread_mutex_unlock(&lock);
}

bool memory_expire(const struct memory_owner *owner, bool all)
{
    const nanoseconds cutoff = clock_now() - KEPT_FOR;
    bool has_any = false;
    pthread_mutex_lock(&lock);
    for (struct allocation *next = allocations; next;) {
        struct allocation *const each = next;
        next = each->next;
        if (each->owner != owner)
            continue;
        if (all || (each->kept_since && each->kept_since < cutoff))
            drop(each);
        else
            has_any = true;
    }
    pthread_mutex_unlock(&lock);
    return has_any;
}
