/* The interface of shuntblas.h, for a program into which the library is preloaded. Each function
   ends the program if it is not. */
#ifndef TESTS_SUPPORT_COUNTERS_H
#define TESTS_SUPPORT_COUNTERS_H

#include <shuntblas.h>
#include <stdbool.h>

uint64_t read_counter(shuntblas_counter counter);
int set_mode(shuntblas_mode mode);

typedef struct {
    uint64_t device, cpu, rescued;
} call_counts;

call_counts count_calls(void);

/* Whether the counters have risen by exactly this much; says what they did if not. */
bool calls_since(call_counts before, call_counts expected);

/* Whether a device has finished a call since then, and none was rescued. Other threads may call. */
bool device_ran_since(call_counts before);

#endif
