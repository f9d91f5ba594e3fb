/* Sums over calls, for the summary and for `shuntblas run --report`. Several processes may add to
   one struct at once, in memory that they share. */
#ifndef SHUNTBLAS_ROUTE_TOTALS_H
#define SHUNTBLAS_ROUTE_TOTALS_H

#include "base/clock.h"
#include "model/routine.h"
#include "profile/traits.h"
#include "route/reason.h"

/* Names a file of exactly the size of struct totals, which starts as zeros. */
#define TOTALS_VARIABLE "SHUNTBLAS_TOTALS_FILE"

enum { MOST_COUNTED_DEVICES = 64 };

struct total {
    _Atomic int64_t calls;
    _Atomic nanoseconds time;         /* without the calls that these made in turn */
    _Atomic nanoseconds cpu_estimate; /* for the calls that a device ran */
    _Atomic nanoseconds best_case;    /* if a warm GPU had taken each call that it would win */
};

struct totals {
    _Atomic int64_t processes;         /* that loaded the library, or were forked from one */
    _Atomic int64_t calling_processes; /* that made a call */
    _Atomic bool uses_built_in_rates;  /* for some best case, because no GPU has been measured */
    struct total of[PRECISION_COUNT][ALL_ROUTINE_COUNT][REASON_COUNT];
    struct device_total {
        _Atomic int64_t calls;
        char name[NAME_SIZE];
    } devices[MOST_COUNTED_DEVICES]; /* by their numbers in `shuntblas info` */
};

#endif
