/* Predicts the time of a call on the CPU library, and on a device with its copies. The model is
   one-sided: where it is unsure, it flatters the CPU. */
#ifndef SHUNTBLAS_MODEL_COST_H
#define SHUNTBLAS_MODEL_COST_H

#include "model/routine.h"

struct lapack_call;

/* What a call asks of each side. Operations are real ones. */
struct work {
    struct shape shape;
    double cpu_flops, cpu_bytes;
    double cpu_threads; /* the most that it can keep busy */
    double cpu_columns; /* that a LAPACK routine goes through one after another */
    double device_flops, device_bytes, transfer_bytes, steps,
        meetings; /* as in struct lapack_work */
    /* For level 3: */
    enum side cut; /* along which the output is divided when the call is shared */
    bool reads_output, is_batch;
};

/* Both kinds of rates are for one precision. */
struct cpu_rates {
    int threads;
    double flops_per_second;
    double column_seconds; /* that its threads lose in waiting for each other */
};

struct device_rates {
    double latency;                   /* of the smallest whole call */
    double transfer_bytes_per_second; /* from and to the program's memory */
    double flops_per_second;          /* of the multiply kernel; 0 if the device is of no use */
    double memory_bytes_per_second;
    double step_seconds; /* of a launch that waits for the one before */
    double meeting_seconds;
};

/* For level 3. The bytes are all that must be read or written at least once. */
double shape_flops(const struct shape *shape);
double shape_bytes(const struct shape *shape);

struct work work_of_blas(const struct call *call);

/* The part of a level-3 call that makes a fraction of its output. */
struct work work_part(const struct work *whole, double fraction);

/* Returns false for a call that must be forwarded. The shape is set either way. */
bool work_of_lapack(const struct lapack_call *call, struct work *work);

double cost_on_cpu(const struct work *work, const struct cpu_rates *rates);
double cost_on_device(const struct work *work, const struct device_rates *rates);

/* The rate that a CPU library has shown by taking `seconds`. It is 0 if the work is too short or
   too thin to tell, judging by `rates`. */
double cost_shown_rate(const struct work *work, const struct cpu_rates *rates, double seconds);

#endif
