#include "opencl/conveyor.h"

#include "base/arithmetic.h"
#include "base/counters.h"
#include "matrix/copy.h"
#include "matrix/merge.h"

/* Small enough that all threads share the oldest parcel, which keeps the ring short. */
#define SLICE_BYTES (64 * KIB)
enum { MOST_SLICES = 128 };

void conveyor_reset(struct conveyor *conveyor, int64_t ring_parcels, int64_t parcel_bytes)
{
    conveyor->ring_parcels = ring_parcels;
    conveyor->parcel_bytes = parcel_bytes;
    conveyor->opened = conveyor->copying = conveyor->closing = conveyor->ended = 0;
    conveyor->columns_opened = 0;
    conveyor->transfers_opened = conveyor->transfers_queued = conveyor->transfers_ended = 0;
    conveyor->refused_order = INT64_MAX;
}

static struct parcel *parcel_at(struct conveyor *conveyor, int64_t count)
{
    return &conveyor->parcels[count % conveyor->ring_parcels];
}

static const char *doing(const struct parcel *parcel)
{
    return parcel->transfer.is_upload ? "uploading" : "downloading";
}

static void copy_slice(struct batch *batch, int slice)
{
    struct parcel *const parcel = (struct parcel *)batch;
    const struct transfer *const transfer = &parcel->transfer;
    const int64_t height = range_length(transfer->view.rows);
    struct range rows = {0, height};
    struct range cols = {0, range_length(transfer->view.cols)};
    struct range *const cut = cols.end >= batch->slices ? &cols : &rows;
    *cut = (struct range){cut->end * slice / batch->slices, cut->end * (slice + 1) / batch->slices};

    const struct view view = view_part(transfer->view, rows, cols);
    char *const dense =
        parcel->host + (rows.begin + cols.begin * height) * element_bytes(view.precision);
    if (!transfer->is_upload) {
        merge(&view, dense, height, transfer->alpha, transfer->beta, transfer->streaming);
        copy_let_go(dense, view_bytes(&view));
    } else if (!stage(&view, dense, height, transfer->screen, transfer->streaming)) {
        parcel->is_refused = true;
    }
}

static void unpin(struct conveyor *conveyor, struct pinned *pinned)
{
    if (pinned->host)
        opencl.clEnqueueUnmapMemObject(conveyor->queue, pinned->memory, pinned->host, 0, NULL,
                                       NULL);
    if (pinned->memory)
        opencl.clReleaseMemObject(pinned->memory);
    counter_add(SHUNTBLAS_PINNED_MEMORY, -pinned->bytes);
    *pinned = (struct pinned){0};
}

/* OpenCL has no call for pinning, but drivers pin what they map from such a buffer. */
static cl_int pin(struct conveyor *conveyor, struct pinned *pinned, int64_t bytes)
{
    if (pinned->bytes >= bytes)
        return CL_SUCCESS;
    unpin(conveyor, pinned);
    int64_t size = 64 * KIB;
    while (size < bytes)
        size *= 2;
    cl_int code;
    pinned->memory = opencl.clCreateBuffer(
        conveyor->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, (size_t)size, NULL, &code);
    if (code == CL_SUCCESS)
        pinned->host = opencl.clEnqueueMapBuffer(conveyor->queue, pinned->memory, CL_TRUE,
                                                 CL_MAP_READ | CL_MAP_WRITE, 0, (size_t)size, 0,
                                                 NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        pinned->bytes = size;
        counter_add(SHUNTBLAS_PINNED_MEMORY, size);
    }
    return code;
}

/* Narrows the parcel to the transfer's next columns. A mapped buffer goes as one parcel. */
static void cut_parcel(struct conveyor *conveyor, const struct transfer *whole,
                       struct parcel *parcel)
{
    const struct range rows = {0, range_length(whole->view.rows)};
    const int64_t width = range_length(whole->view.cols);
    const int64_t column_bytes = rows.end * element_bytes(whole->view.precision);
    const int64_t left = width - conveyor->columns_opened;
    const int64_t most =
        conveyor->is_mapped ? left : larger(conveyor->parcel_bytes / column_bytes, 1);
    const int64_t count = divide_up(left, divide_up(left, most));
    const int64_t first = whole->last_column_first ? left - count : conveyor->columns_opened;

    parcel->transfer = *whole;
    parcel->transfer.view = view_part(whole->view, rows, (struct range){first, first + count});
    parcel->offset = first * column_bytes;
    parcel->number = conveyor->transfers_opened + 1;
    parcel->is_last = count == left;
    parcel->is_refused = false;
    parcel->batch.run = copy_slice;
    parcel->batch.slices = (int)clamp(count * column_bytes / SLICE_BYTES, 1, MOST_SLICES);
    conveyor->columns_opened = parcel->is_last ? 0 : conveyor->columns_opened + count;
    conveyor->transfers_opened += parcel->is_last;
}

static void submitted(struct conveyor *conveyor, const struct parcel *parcel, cl_int code)
{
    if (succeeded(conveyor->fault, code, doing(parcel)) && parcel->event)
        succeeded(conveyor->fault, opencl.clFlush(conveyor->queue), doing(parcel));
}

static void open_parcel(struct conveyor *conveyor, const struct transfer *whole, cl_event after)
{
    const cl_uint waits = after && conveyor->columns_opened == 0;
    const cl_event *const wait_list = waits ? &after : NULL;
    struct pinned *const pinned = &conveyor->ring[conveyor->opened % conveyor->ring_parcels];
    struct parcel *const parcel = parcel_at(conveyor, conveyor->opened++);
    cut_parcel(conveyor, whole, parcel);
    const int64_t bytes = view_bytes(&parcel->transfer.view);
    counter_add(whole->is_upload ? SHUNTBLAS_UPLOADED_BYTES : SHUNTBLAS_DOWNLOADED_BYTES, bytes);

    cl_int code;
    if (conveyor->is_mapped) {
        const cl_map_flags access = whole->is_upload ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
        parcel->host =
            opencl.clEnqueueMapBuffer(conveyor->queue, whole->buffer, CL_FALSE, access, 0,
                                      (size_t)bytes, waits, wait_list, &parcel->event, &code);
    } else {
        code = pin(conveyor, pinned, bytes);
        parcel->host = pinned->host;
        if (code == CL_SUCCESS && !whole->is_upload) {
            code = opencl.clEnqueueReadBuffer(conveyor->queue, whole->buffer, CL_FALSE,
                                              (size_t)parcel->offset, (size_t)bytes, parcel->host,
                                              waits, wait_list, &parcel->event);
            conveyor->transfers_queued = conveyor->transfers_opened;
        }
    }
    submitted(conveyor, parcel, code);
}

static void start_copy(struct conveyor *conveyor)
{
    struct parcel *const parcel = parcel_at(conveyor, conveyor->copying++);
    const int64_t merged =
        parcel->transfer.is_upload ? 0 : range_length(parcel->transfer.view.cols);
    if (!gate_submit(conveyor->gate, &parcel->batch, merged))
        succeeded(conveyor->fault, CL_DEVICE_NOT_AVAILABLE, doing(parcel));
}

static void close_parcel(struct conveyor *conveyor)
{
    struct parcel *const parcel = parcel_at(conveyor, conveyor->closing++);
    const struct transfer *const transfer = &parcel->transfer;
    cl_int code = CL_SUCCESS;
    if (parcel->is_refused)
        conveyor->refused_order = smaller(conveyor->refused_order, transfer->order);
    if (conveyor->is_mapped)
        code = opencl.clEnqueueUnmapMemObject(conveyor->queue, transfer->buffer, parcel->host, 0,
                                              NULL, &parcel->event);
    else if (transfer->is_upload)
        code = opencl.clEnqueueWriteBuffer(
            conveyor->queue, transfer->buffer, CL_FALSE, (size_t)parcel->offset,
            (size_t)view_bytes(&transfer->view), parcel->host, 0, NULL, &parcel->event);
    if (parcel->is_last)
        conveyor->transfers_queued = larger(conveyor->transfers_queued, parcel->number);
    submitted(conveyor, parcel, code);
}

static bool has_arrived(struct conveyor *conveyor, int64_t count)
{
    struct parcel *const parcel = parcel_at(conveyor, count);
    return event_ended(&parcel->event, conveyor->fault, doing(parcel));
}

static bool may_copy(const struct parcel *parcel, const struct clearance *clearance)
{
    const struct view *const view = &parcel->transfer.view;
    return parcel->transfer.is_upload ||
           (parcel->transfer.launches_needed <= clearance->launches_ended &&
            (intptr_t)view_address(view, view->rows.end, view->cols.end - 1) <=
                clearance->pages_end);
}

bool conveyor_advance(struct conveyor *conveyor, const struct clearance *clearance)
{
    const struct fault *const fault = conveyor->fault;
    const int64_t before =
        conveyor->opened + conveyor->copying + conveyor->closing + conveyor->ended;
    if (!fault->code && clearance->next &&
        conveyor->opened - conveyor->ended < conveyor->ring_parcels)
        open_parcel(conveyor, clearance->next, clearance->after);
    if (!fault->code && conveyor->copying < conveyor->opened &&
        may_copy(parcel_at(conveyor, conveyor->copying), clearance) &&
        has_arrived(conveyor, conveyor->copying))
        start_copy(conveyor);
    if (!fault->code && conveyor->closing < conveyor->copying &&
        batch_done(&parcel_at(conveyor, conveyor->closing)->batch))
        close_parcel(conveyor);
    if (!fault->code && conveyor->ended < conveyor->closing &&
        has_arrived(conveyor, conveyor->ended))
        conveyor->transfers_ended += parcel_at(conveyor, conveyor->ended++)->is_last;
    return before != conveyor->opened + conveyor->copying + conveyor->closing + conveyor->ended;
}

cl_event conveyor_event(const struct conveyor *conveyor, int64_t number)
{
    for (int64_t count = conveyor->ended; count < conveyor->opened; count++) {
        const struct parcel *const parcel = &conveyor->parcels[count % conveyor->ring_parcels];
        if (parcel->is_last && parcel->number == number)
            return parcel->event;
    }
    return NULL;
}

bool conveyor_is_busy(const struct conveyor *conveyor)
{
    return conveyor->ended < conveyor->opened;
}

void conveyor_await_copies(const struct conveyor *conveyor)
{
    for (int i = 0; i < MOST_PARCELS; i++)
        batch_await(&conveyor->parcels[i].batch);
}

void conveyor_release(struct conveyor *conveyor)
{
    for (int i = 0; i < MOST_PARCELS; i++) {
        event_release(&conveyor->parcels[i].event);
        unpin(conveyor, &conveyor->ring[i]);
    }
}
