/* Moves matrices between the program's memory and a device. Host memory must stay in place until
   the job is waited for. A download is ordered after an upload from the same host memory only
   through the device matrices that they touch, and two downloads to the same memory not at all. */
#ifndef SHUNTBLAS_DEVICE_TRANSFER_H
#define SHUNTBLAS_DEVICE_TRANSFER_H

#include "device/matrix.h"
#include "matrix/stage.h"

/* `from` is not transposed, and has the size of `to`. What its structure implies is filled in, at
   the cost of moving the whole window. A value that the screen catches declines the job. */
void device_upload(struct device *device, struct device_matrix to, struct view from,
                   struct screen screen);

/* How a download is folded into host memory: to = alpha * from + beta * to. */
struct merge_rule {
    struct scalar alpha, beta;
    struct screen screen;   /* catches values before any of their columns is written */
    bool last_column_first; /* the order in which columns are written */
    bool streaming;         /* whether stores pass the host's caches by */
};

/* Writes only the stored elements of `to`, in whole columns, and only once every operation that
   they come from has ended well. */
void device_merge(struct device *device, struct view to, struct device_matrix from,
                  const struct merge_rule *rule);

/* Whether an output is too large to be worth leaving in the caches. */
bool device_should_stream(const struct view *output);

/* A merge that copies every bit. */
void device_download(struct device *device, struct view to, struct device_matrix from);

/* Declines the job, before any later download is merged, if a small matrix holds Inf or NaN. */
void device_require_finite(struct device *device, struct device_matrix matrix);

/* Downloads a small matrix into dense memory, and waits for that alone: later kernels may still be
   running. Returns whether it arrived. */
bool device_read(struct device *device, void *to, struct device_matrix from);

/* Uploads a small matrix from dense memory, which may be reused as soon as this returns. */
void device_write(struct device *device, struct device_matrix to, const void *from);

/* Says where the job will put its result. If that memory is untouched, the copy threads have its
   pages made in the meantime. At most once in a job. */
void device_expect_output(struct device *device, struct view output);

/* How many columns the last job has merged, over all its downloads in order. */
int64_t device_merged_columns(const struct device *device);

#endif
