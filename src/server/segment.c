#include "server/segment.h"

#include "protocol/socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t spare_made = PTHREAD_COND_INITIALIZER;

static struct spare {
    enum { SPARE_NONE, SPARE_UNDER_WAY, SPARE_READY } state;
    struct channel_request request;
    struct segment segment;
} spares[MOST_LISTED_DEVICES];

/* OpenCL has no call for pinning. But drivers pin the memory of such a buffer while it is mapped,
   and then move data from and to those addresses at the link's full rate. */
static bool pin(struct segment *segment, struct fault *fault)
{
    const size_t bytes = (size_t)segment->ring_bytes;
    cl_int code;
    cl_mem pinned =
        opencl.clCreateBuffer(segment->context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                              bytes, segment->rings, &code);
    if (pinned)
        opencl.clEnqueueMapBuffer(segment->queue, pinned, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                                  0, bytes, 0, NULL, NULL, &code);
    if (!code)
        segment->pinned = pinned;
    else if (pinned)
        opencl.clReleaseMemObject(pinned);
    return succeeded(fault, code, "pinning memory");
}

/* Page by page, because one call for all would keep the driver from mapping anything meanwhile. */
static void *make_pages(void *argument)
{
    const struct segment *const segment = argument;
    for (int64_t at = 0; at < segment->ring_bytes; at += getpagesize())
        segment->rings[at] = 0;
    return NULL;
}

/* The rings' pages take a third as long to make as a context, so they are made side by side. */
static bool attach(struct segment *segment, const struct channel_request *request,
                   struct fault *fault)
{
    pthread_t thread;
    const bool has_thread =
        request->is_pinned && thread_start(make_pages, segment, "shuntblas-pages", &thread) == 0;
    const struct context *const context = segment->context = inventory_context(request, fault);
    if (has_thread)
        pthread_join(thread, NULL);
    if (!context)
        return false;
    cl_int code;
    segment->queue = opencl.clCreateCommandQueue(context->handle, context->device, 0, &code);
    return succeeded(fault, code, "making a queue") && (!request->is_pinned || pin(segment, fault));
}

bool segment_create(struct segment *segment, const struct channel_request *request,
                    struct fault *fault)
{
    const size_t bytes = (size_t)(RINGS_OFFSET + request->ring_bytes);
    *segment = (struct segment){.descriptor = shared_memory_create(bytes),
                                .ring_bytes = request->ring_bytes};
    segment->channel =
        segment->descriptor < 0 ? NULL : shared_memory_map(segment->descriptor, bytes);
    if (!segment->channel) {
        fault->kind = FAULT_OTHER;
        snprintf(fault->text, sizeof fault->text, "no shared memory can be made: %s",
                 strerror(errno));
    } else {
        segment->rings = (char *)segment->channel + RINGS_OFFSET;
        if (attach(segment, request, fault))
            return true;
    }
    segment_close(segment);
    return false;
}

static bool fits(const struct spare *spare, const struct channel_request *request)
{
    return spare->request.ring_bytes == request->ring_bytes &&
           spare->request.is_pinned == request->is_pinned;
}

bool segment_take_spare(struct segment *segment, const struct channel_request *request)
{
    struct spare *const spare = &spares[request->device];
    pthread_mutex_lock(&lock);
    while (spare->state == SPARE_UNDER_WAY && fits(spare, request))
        pthread_cond_wait(&spare_made, &lock);
    const bool takes_spare = spare->state == SPARE_READY && fits(spare, request);
    if (takes_spare) {
        *segment = spare->segment;
        spare->state = SPARE_NONE;
    }
    pthread_mutex_unlock(&lock);
    return takes_spare;
}

void segment_close(struct segment *segment)
{
    bool is_unused = true;
    if (segment->pinned) {
        opencl.clEnqueueUnmapMemObject(segment->queue, segment->pinned, segment->rings, 0, NULL,
                                       NULL);
        is_unused = opencl.clFinish(segment->queue) == CL_SUCCESS;
        opencl.clReleaseMemObject(segment->pinned);
    }
    if (segment->queue)
        opencl.clReleaseCommandQueue(segment->queue);
    if (segment->channel && is_unused)
        munmap(segment->channel, (size_t)(RINGS_OFFSET + segment->ring_bytes));
    if (segment->descriptor >= 0)
        close(segment->descriptor);
}

static void *make_spare(void *argument)
{
    struct spare *const spare = argument;
    const bool is_made = segment_create(&spare->segment, &spare->request, &(struct fault){0});
    pthread_mutex_lock(&lock);
    spare->state = is_made ? SPARE_READY : SPARE_NONE;
    pthread_cond_broadcast(&spare_made);
    pthread_mutex_unlock(&lock);
    return NULL;
}

void segment_prepare_spare(const struct channel_request *request)
{
    struct spare *const spare = &spares[request->device];
    pthread_mutex_lock(&lock);
    if (spare->state == SPARE_NONE && request->is_pinned) {
        spare->request = *request;
        if (thread_start(make_spare, spare, "shuntblas-pin", NULL) == 0)
            spare->state = SPARE_UNDER_WAY;
    }
    pthread_mutex_unlock(&lock);
}
