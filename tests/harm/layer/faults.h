/* What the layer's wrappers share: which call fails, and which objects are faulty. */
#ifndef TESTS_HARM_LAYER_FAULTS_H
#define TESTS_HARM_LAYER_FAULTS_H

#include "state.h"

#include <CL/cl_icd.h>

extern const cl_icd_dispatch *driver;

/* The error that a fault gives. */
cl_int injected(void);

/* Counts a call and gives its fault. This function itself blocks, crashes, aborts or exits.
   `queue` and `event` may be NULL. */
fault_kind fault_of(const char *function, cl_command_queue queue, const cl_event *event);

/* For calls that have neither. */
bool fails(const char *function);

/* The index of a queue's device within its platform. */
long device_of(cl_command_queue queue);

/* Counts a new object, unless it is NULL, and returns it. */
void *created(void *object);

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
