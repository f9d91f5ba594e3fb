/* Injects faults from a test program that runs under the layer. Link with libinjection.la, source
   layer.sh in the script, and run the program through its function `injected`. */
#ifndef TESTS_HARM_INJECTION_H
#define TESTS_HARM_INJECTION_H

#include "layer/layer.h"

#include <stdbool.h>

enum { EVERY_POSITION = 0 };

/* Replaces the options that layer/layer.h lists; those in TEST_LAYER stay. */
__attribute__((format(printf, 1, 2))) void layer_set(const char *format, ...);
void layer_clear(void);

/* `kind` is a fault without its position, and any further options: "crash", or "late,lasting". */
void layer_arm(const char *kind, long position);

layer_counts layer_count(void);

/* Makes a call from fresh inputs, and says whether its result is right. */
typedef bool (*checked_call)(void *context);

/* Repeats a call with a fault at each of `points` positions, spread evenly over its OpenCL calls,
   or at EVERY_POSITION. Returns whether all results were right, the CPU had to finish some call,
   and after each fault the device took the call again. A fault that ends the server costs a new
   server's start, so sweep those at a few points only. */
bool sweep_faults(const char *kind, long points, checked_call call, void *context);

#endif
