/* Launches the kernels that are written on meeting.cl. */
#ifndef SHUNTBLAS_LAPACK_MEETING_H
#define SHUNTBLAS_LAPACK_MEETING_H

#include "lapack/job.h"

/* The most work-groups that are sure to run together on this device. A kernel with more gets a
   launch for each step. */
int64_t meeting_most_groups(const struct job *job);

/* Runs the steps from 0 up to `steps` of a kernel whose parameters are `arguments` and then STEPS:
   in one launch if its work-groups can meet, and otherwise in one launch each. The kernel has
   `groups` work-groups of the job's `choice.group` work-items. */
void meeting_launch(struct job *job, const struct module *module, enum precision precision,
                    const char *kernel, int64_t groups, int64_t steps,
                    const struct kernel_argument *arguments);

/* The same for a kernel whose groups wait for each other's posts, and never meet. */
void meeting_launch_posting(struct job *job, const struct module *module, enum precision precision,
                            const char *kernel, int64_t groups, int64_t steps,
                            const struct kernel_argument *arguments);

/* The argument for a parameter STATUS of any other kernel. */
struct kernel_argument meeting_status(struct job *job);

/* After a timeout: this process launches each step on its own from now on. */
void meeting_forbid(const struct device *device);

typedef enum outcome check_function(struct device *device, enum precision precision);

/* Runs a module's self-check. A timeout says nothing about the kernels, so after one the check runs
   again, and then has no meetings. */
enum outcome meeting_check(struct device *device, enum precision precision, check_function *check);

#endif
