/* Moves matrices one way between the program's memory and a device, in parcels of whole columns.
   Each parcel is opened, copied by the pool, and closed:

                  open             copy     close
       up         -                stage    write from the ring
       down       read to the ring merge    -
       mapped     map              either   unmap

   The driver only ever sees our own memory, never the program's. */
#ifndef SHUNTBLAS_OPENCL_CONVEYOR_H
#define SHUNTBLAS_OPENCL_CONVEYOR_H

#include "matrix/stage.h"
#include "opencl/api.h"
#include "opencl/gate.h"

enum { MOST_PARCELS = 16 };

/* A window of the program's memory, and the buffer that holds it densely. */
struct transfer {
    cl_mem buffer;
    struct view view;
    bool is_upload;
    bool streaming;
    struct screen screen;      /* uploads */
    struct scalar alpha, beta; /* downloads */
    bool last_column_first;
    int64_t order;           /* among all the pipeline's operations */
    int64_t launches_needed; /* how many must have ended well before it is merged */
};

struct parcel {
    struct batch batch;       /* first, so that a slice can find its parcel */
    struct transfer transfer; /* narrowed to this parcel's columns */
    int64_t offset;           /* bytes into the buffer */
    int64_t number;           /* of its transfer, counted from 1 */
    bool is_last;
    atomic_bool is_refused;
    char *host;
    cl_event event;
};

struct pinned {
    cl_mem memory;
    char *host;
    int64_t bytes;
};

struct conveyor {
    cl_context context;
    cl_command_queue queue;
    struct gate *gate;
    struct fault *fault;
    bool is_mapped;
    int64_t ring_parcels, parcel_bytes;
    struct pinned ring[MOST_PARCELS];
    struct parcel parcels[MOST_PARCELS];
    int64_t opened, copying, closing, ended; /* how many parcels have reached each state */
    int64_t columns_opened;                  /* of the transfer that is being cut */
    int64_t transfers_opened, transfers_ended;
    int64_t transfers_queued; /* whose last command the driver has */
    int64_t refused_order;    /* of the first upload that failed its screen */
};

/* Before each call. */
void conveyor_reset(struct conveyor *conveyor, int64_t ring_parcels, int64_t parcel_bytes);

/* What the rest of the pipeline allows. */
struct clearance {
    const struct transfer *next; /* the oldest transfer not yet wholly opened, if it may start */
    cl_event after;              /* what its first command must wait for, if anything */
    int64_t launches_ended;
    int64_t pages_end; /* the output's pages are still being made from this address on */
};

/* Moves the oldest parcel in each state on, if it is ready. Returns whether anything moved. */
bool conveyor_advance(struct conveyor *conveyor, const struct clearance *clearance);

/* The last command of a queued transfer, or NULL once that is seen to have ended. */
cl_event conveyor_event(const struct conveyor *conveyor, int64_t number);

bool conveyor_is_busy(const struct conveyor *conveyor);

/* Waits for the copies that have started. Safe from any thread. */
void conveyor_await_copies(const struct conveyor *conveyor);

/* Frees the ring and drops any parcels under way. The queue must have finished. */
void conveyor_release(struct conveyor *conveyor);

#endif
