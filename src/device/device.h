/* A device in the server's process, and jobs on it.

   A job is the operations between device_begin and device_end: those of matrix.h, transfer.h,
   blas.h and launch.h. They are queued, and overlap in any way that gives the result of running
   them one after another. After a failure or a refused value the remaining operations do nothing,
   so an algorithm checks only where it waits. One thread uses a device at a time. */
#ifndef SHUNTBLAS_DEVICE_DEVICE_H
#define SHUNTBLAS_DEVICE_DEVICE_H

#include "device/outcome.h"
#include "profile/profile.h"

struct device;

/* Kernels of one lane run in order. The side lane lets a panel run beside an update. */
enum kernel_lane { MAIN_LANE, SIDE_LANE };

/* The device's number in `shuntblas info`. */
int device_index(const struct device *device);

const struct traits *device_traits(const struct device *device);
const struct profile *device_profile(const struct device *device);

/* The most bytes that a job's matrices may take in all, and the most that one may take. */
int64_t device_budget(const struct device *device);
int64_t device_largest_matrix(const struct device *device);

/* Whether it is a spare that is not needed for a precision, since the better device works. */
bool device_stands_by(const struct device *device, enum precision precision);

/* Whether it is still in use, and has the arithmetic and working kernels for a precision. */
bool device_has_precision(const struct device *device, enum precision precision);

/* Likewise for product_pack and product_multiply alone, which need no FP64 for double precision. */
bool device_has_products(const struct device *device, enum precision precision);

/* Whether it has not yet been dropped for failing too often. */
bool device_is_in_use(const struct device *device);

/* How many jobs have ended with OUTCOME_DONE, not counting checks of kernels. */
int64_t device_jobs_done(const struct device *device);

/* For the tuner: goes on with another profile, forgets failures, and warns of none. */
void device_use_profile(struct device *device, const struct profile *profile);

/* Starts a job, on the main lane. */
void device_begin(struct device *device);

/* Later kernels go to this lane. */
void device_use_lane(struct device *device, enum kernel_lane lane);

/* Whether nothing in the job is yet known to have gone wrong. Does not wait. */
bool device_is_going(const struct device *device);

/* Waits for all operations so far. Returns whether they all ended well. */
bool device_wait(struct device *device);

/* Stops the job with OUTCOME_DECLINED, for values that the CPU should handle. */
void device_decline(struct device *device);

/* Waits for the job and frees its matrices. Afterwards nothing touches the program's memory. A
   failure is reported to the user, once for each device. */
enum outcome device_end(struct device *device);

#endif
