/* What the entry points and the router know of a LAPACK routine. */
#ifndef SHUNTBLAS_LAPACK_ROUTINE_H
#define SHUNTBLAS_LAPACK_ROUTINE_H

#include "cpu/library.h"
#include "device/device.h"

struct lapack_call {
    const struct lapack_routine *routine;
    enum precision precision;
    void *const *arguments; /* as they came, without the lengths of the strings */
    bool has_wide_integers;
    struct cpu_library *library; /* the caller's own, which defines the routine */
    /* May be NULL. Where `run` has the CPU finish what the device began, and so reports
       OUTCOME_DONE, it stores the device's own outcome here. */
    enum outcome *setback;
};

/* What a call costs, in terms that the cost models can price. Operations are real ones. */
struct lapack_work {
    int64_t m, n, k; /* for the log; k is the number of right-hand sides or reflectors, or 0 */
    /* The operations that a CPU library's gemm would do in the time that the routine takes there.
     */
    double cpu_flops;
    double device_flops;   /* in products */
    double device_bytes;   /* read by kernels that are bound by the device's memory */
    double transfer_bytes; /* up and down */
    double steps;          /* launches that each wait for the one before */
    double meetings;       /* such steps within a kernel: see meeting.h */
};

struct lapack_routine {
    const char *real_name, *complex_name; /* without the precision's letter */
    /* Reads no matrix. Returns false for a call that must be forwarded: a query, or one that is
       invalid, empty, or short of workspace. */
    bool (*describe)(const struct lapack_call *call, struct lapack_work *work);
    /* Builds and checks all the kernels that the routine may need. Returns whether they work. */
    bool (*prepare)(struct device *device, enum precision precision);
    /* For a described call on a prepared device. Unless the outcome is OUTCOME_DONE, the caller's
       arrays are as they came, and the call is forwarded. The device set's lock must be held; it is
       let go while the CPU's LAPACK finishes a part of the call. */
    enum outcome (*run)(struct device *device, const struct lapack_call *call);
};

#endif
