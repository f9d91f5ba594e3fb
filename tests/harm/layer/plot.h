/* The layer's options and books, shared by its wrappers. */
#ifndef TESTS_HARM_LAYER_PLOT_H
#define TESTS_HARM_LAYER_PLOT_H

#include "layer.h"

#include <CL/cl_icd.h>
#include <stdbool.h>

typedef enum { NO_FAULT, FAIL, LATE, STALL, BLOCK } fault_kind;

typedef struct {
    bool gpu, no_fp64, no_rounding, flush, lasting, drains, shortage, all_arguments;
    long memory, slow, bad_builds, bad_programs, spared, position, device;
    fault_kind fault;
    char kernel[32], call[32];
} layer_options;

extern const cl_icd_dispatch *driver;

void set_options(const char *text);
layer_options options(void);

/* The error that a fault gives. */
cl_int injected(void);

/* Decides the fate of a call; a blocked one has been released by the time this returns.
   `queue` and `event` may be NULL. */
fault_kind fate_of(const char *function, cl_command_queue queue, const cl_event *event);

/* For calls that have neither. */
bool fails(const char *function);

/* The index of a queue's device within its platform. */
long device_of(cl_command_queue queue);

/* The counts may be changed between these two. */
layer_counts *open_books(void);
void close_books(void);

/* Counts a new object, unless it is NULL, and returns it. */
void *born(void *object);

/* Reports an error from a call that would have made an object, and returns NULL. */
void *refuse(cl_int *status, cl_int error);

/* Objects are marked with what is wrong with them, until they are released. */
void mark(const void *object, fault_kind fault);
fault_kind mark_of(const void *object);

/* Counts an object that has been released with this status, and returns what to report. */
cl_int released(const char *function, cl_int status);

/* Each of these puts one file's wrappers into the table. */
void wrap_devices(cl_icd_dispatch *table);
void wrap_programs(cl_icd_dispatch *table);
void wrap_objects(cl_icd_dispatch *table);
void wrap_commands(cl_icd_dispatch *table);

#endif
