/* The cost model of one CPU BLAS, at one thread count, in one precision. Callers hold one lock. */
#ifndef SHUNTBLAS_ROUTE_CPU_MODEL_H
#define SHUNTBLAS_ROUTE_CPU_MODEL_H

#include "route/calibrate.h"

struct cpu_model {
    struct cpu_model *next;
    struct subject subject;
    int threads, cores;
    uint64_t key;
    double multiply_adds; /* that the program has asked for so far */
    struct cpu_record {
        int64_t probed_edge; /* 0 while nothing is known */
        bool is_probed_enough;
        struct cost_model cost;
    } record;
};

/* From the cache if it is there. NULL if memory is short. */
struct cpu_model *cpu_model_for(struct cpu_library *library, enum precision precision);

/* Counts work that the program asks for, and measures the library's rate on as large a product as
   is negligible beside all of that work. Other calls under way are taken to slow the probe by
   `crowding`; that is too rough to `keep` for later runs. */
void cpu_model_note_work(struct cpu_model *model, double multiply_adds, double crowding, bool keep);

/* Needs the library to itself. */
void cpu_model_refine(struct cpu_model *model);

#endif
