/* What the files of this folder share about a device. */
#ifndef SHUNTBLAS_DEVICE_STATE_H
#define SHUNTBLAS_DEVICE_STATE_H

#include "device/memory.h"
#include "device/pipeline.h"
#include "device/programs.h"
#include "protocol/inventory.h"

/* A device is never freed. */
struct device {
    struct listed_device listed;
    struct profile profile;
    const struct device *stands_in_for; /* of a spare: the device that is used while it works */
    bool has_spare;
    _Atomic int64_t jobs_done;
    int failures_in_a_row;
    bool has_warned;
    bool is_checking; /* kernels, whose first launches may compile, and whose faults are expected */
    atomic_bool is_dropped;
    atomic_bool lacks[PRECISION_COUNT];

    struct program *programs;
    int64_t program_numbers_used; /* in the present channel */
    struct product_kernels products[PRECISION_COUNT][CLASS_COUNT];

    /* Of the present job. */
    enum lane lane;
    int64_t traffic; /* bytes */
    struct memory memory;
    struct pipeline pipeline;
};

/* Takes the profile in force. `sharers` processes divide the default memory budget. `stands_in_for`
   is NULL except for a spare. Returns NULL if memory is short. */
struct device *device_create(const struct listed_device *listed, int sharers,
                             struct device *stands_in_for);

/* Opens the channel unless it is open, and clears the pipeline's fault or sets it anew. */
bool device_connect(struct device *device);

/* Says once what went wrong with a device, and what happens instead. */
void device_complain(struct device *device, const char *cause, const char *remedy);

/* Drops the device after a few in a row. */
void device_count_failure(struct device *device);

/* Notes that the operation being filled in reads or writes a view. */
void device_note_access(struct device *device, struct operation *operation,
                        struct device_matrix view, bool is_write);

/* For the child of a fork. */
void device_forget_job(struct device *device);

#endif
