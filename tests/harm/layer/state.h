/* The layer's options and counts. They live in the file TEST_LAYER_FILE, which the test program and
   its servers all map. Without that variable each server has its own. */
#ifndef TESTS_HARM_LAYER_STATE_H
#define TESTS_HARM_LAYER_STATE_H

#include "layer.h"

#include <stdbool.h>

typedef enum { NO_FAULT, FAIL, LATE, STALL, BLOCK, CRASH, ABORT, EXIT } fault_kind;

typedef struct {
    bool gpu, nvidia, no_fp64, no_rounding, flush, lasting, drains, shortage, all_arguments;
    long memory, slow, bad_builds, bad_programs, spared, position, device;
    fault_kind fault;
    char kernel[LAYER_NAME_SIZE], call[LAYER_NAME_SIZE];
} layer_options;

typedef struct {
    layer_options options;
    layer_counts counts;
} layer_state;

/* The state may be read and changed between these two. */
layer_state *lock_state(void);
void unlock_state(void);

layer_options options(void);

/* Replaces the options by those of TEST_LAYER and these, and counts calls from 0 again. */
void set_options(const char *text);

#endif
