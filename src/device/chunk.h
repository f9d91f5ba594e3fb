/* A chunk is the part of a transfer that fits one slot of a ring. The copy threads stage it before
   it goes up, or merge it once it has come down. The driver never sees the program's memory. */
#ifndef SHUNTBLAS_DEVICE_CHUNK_H
#define SHUNTBLAS_DEVICE_CHUNK_H

#include "base/pool.h"
#include "device/transfer.h"

enum chunk_work { CHUNK_WAITING, CHUNK_STAGING, CHUNK_SCREENING, CHUNK_MERGING };

struct chunk {
    struct batch batch;     /* first, so that a slice can find its chunk */
    struct view view;       /* of the program's memory; with no origin, it is only screened */
    char *slot;             /* which holds that densely */
    struct merge_rule rule; /* an upload has only a screen and `streaming` */
    int64_t columns;        /* that are complete once it is merged */
    enum chunk_work work;
    atomic_bool is_refused;
    atomic_int exceptions; /* of floating point, that merging has raised */
};

/* Hands the work to the pool, or does it at once if it is small. */
void chunk_start(struct chunk *chunk, enum chunk_work work);

#endif
