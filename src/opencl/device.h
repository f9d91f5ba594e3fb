/* An open OpenCL device: an executor for the engine. */
#ifndef SHUNTBLAS_OPENCL_DEVICE_H
#define SHUNTBLAS_OPENCL_DEVICE_H

#include "opencl/buffers.h"
#include "opencl/pipeline.h"
#include "opencl/program.h"
#include "profile/choose.h"

/* For each precision and class, the profile's kernels and the default's. */
enum { MOST_PROGRAMS = 2 * PRECISION_COUNT * CLASS_COUNT };

struct built_program {
    struct program program;
    enum { PROGRAM_UNTRIED, PROGRAM_GOOD, PROGRAM_BAD } state;
    int failed_tries;
};

/* One thread uses a device at a time. It is never freed, as its own thread may outlive any user. */
struct device {
    struct executor executor; /* first, so that the executor's functions can find the rest */
    const struct listed_device *listed;
    struct profile profile;
    struct profile_origin origin;
    int64_t full_budget;
    _Atomic int64_t budget; /* lowered while the device is short of memory */
    int64_t plans_done;
    int failures_in_a_row;
    bool has_warned;
    atomic_bool is_dropped;
    atomic_bool lacks[PRECISION_COUNT];
    int program_count;
    struct built_program programs[MOST_PROGRAMS];

    /* Set before a plan starts. */
    struct program *program;
    bool is_on_trial; /* so its launches may compile */
    unsigned skipped_kinds;

    /* These belong to the device's thread while it has a task. */
    struct driver_thread thread;
    struct fault fault;
    enum outcome outcome;
    cl_context context;
    struct buffers buffers;
    struct pipeline pipeline;
};

/* Takes the profile in force. `sharers` processes divide the default memory budget. Makes no
   OpenCL call yet. Returns NULL if there is no memory or thread to be had. */
struct device *device_open(const struct listed_device *listed, int sharers);

/* Whether it is still in use, and has kernels and exact enough arithmetic for such a call. */
bool device_takes(const struct device *device, const struct call *call);

/* Makes the OpenCL context now, and not on first need. */
bool device_connect(struct device *device);

/* Builds and checks the kernels of every shape class now, and not on first need. */
bool device_warm_up(struct device *device, enum precision precision);

/* For tuning: goes on with another profile. Kernels stay built while there is room for them, and
   memory stays unless the transfer method changes. */
void device_use_profile(struct device *device, const struct profile *profile);

/* Runs a task that may compile on the device's thread, with the device as its context and the
   OpenCL context made. Returns whether it ran and left no fault. */
bool device_set_up(struct device *device, driver_task *task);

struct limits device_limits(const struct device *device, const struct kernel_choice *kernel);

/* Says once what went wrong with a device, and what happens instead. */
void device_complain(struct device *device, const char *cause, const char *remedy);

/* The device's fault, in words. */
struct fault_text {
    char text[160];
};
struct fault_text device_fault_text(const struct device *device);

#endif
