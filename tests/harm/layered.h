/* The test layer's controls, for a program that runs under it. */
#ifndef TESTS_HARM_LAYERED_H
#define TESTS_HARM_LAYERED_H

#include "layer/layer.h"
#include "scenario.h"

/* Replaces the options; those in TEST_LAYER stay. */
__attribute__((format(printf, 1, 2))) void layer_set(const char *format, ...);
void layer_clear(void);

layer_counts layer_count(void);

#endif
