/* A device job for a LAPACK call, which leaves the caller's arrays as they came unless it succeeds.

       struct job job = job_begin(device);
       ...device_allocate...
       job_upload(&job, a, host_a);
       job_set_aside(&job, host_a);
       ...compute...
       job_download(&job, host_a, a);
       return job_end(&job);

   Arrays that are only outputs need not be set aside, because the CPU library will write them. */
#ifndef SHUNTBLAS_LAPACK_JOB_H
#define SHUNTBLAS_LAPACK_JOB_H

#include "lapack/choice.h"

enum { MOST_BACKUPS = 3 };

struct job {
    struct device *device;
    struct lapack_choice choice;
    struct device_matrix status; /* see STATUS in meeting.cl */
    int64_t arrivals;            /* of work-groups at meetings, in all launches so far */
    bool is_checked;             /* whether `status` was read after the last launch that has it */
    bool is_short_of_memory, has_downloads;
    int64_t earlier_columns; /* what device_read had merged before the first download */
    int backup_count;
    struct backup *backups[MOST_BACKUPS];
};

struct job job_begin(struct device *device);

/* Uploads through lapack_screen. If `from` has a stored triangle, little more than that moves: the
   other triangle of `to` is then undefined, and device_expand can fill it in. The diagonal is as
   the structure implies. */
void job_upload(struct job *job, struct device_matrix to, struct view from);

/* Has some copy threads save the stored elements of an input that a download will overwrite. Call
   it early, so that they work while the device does. */
void job_set_aside(struct job *job, struct view array);

/* Waits for the kernels that have the job's status, and declines the job if one of them found an
   unusual value or a meeting timed out. Returns whether the job is still going. */
bool job_check(struct job *job);

/* Writes the stored elements of `to`, after job_check and once all inputs are set aside. An Inf or
   a NaN among them declines the job. */
void job_download(struct job *job, struct view to, struct device_matrix from);

/* The same, a little faster, for a matrix that is known to be finite. */
void job_download_finite(struct job *job, struct view to, struct device_matrix from);

/* After job_end: how many columns those two have written, over all downloads in order. */
int64_t job_columns(const struct job *job);

/* Ends the device's job, after job_check. Unless it is done, puts back what was set aside. */
enum outcome job_end(struct job *job);

/* Whether a job can hold this many elements in all, and in its largest matrix. */
bool elements_fit(const struct device *device, enum precision precision, int64_t total,
                  int64_t largest);

#endif
